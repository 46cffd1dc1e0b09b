#include "simulator/checks/barrier_check.hpp"

#include <algorithm>
#include <format>

#include "simulator/decoder/flow_graph.hpp"

namespace warplens::sim {

BarrierCheck::BarrierCheck(const Launch& launch, Findings& findings)
    : launch_(&launch), findings_(&findings), last_stores_(launch.warps()) {}

void BarrierCheck::start_block() {
  std::ranges::fill(last_stores_, Store{});
  parting_stores_.clear();
  barrier_ = nullptr;
}

void BarrierCheck::note_exit(int warp, LaneMask lanes) {
  const Store& store = last_stores_[warp];
  // The compiler may have merged a store before a return with one after the barrier.
  if ((store.lanes & lanes) == 0 || !store.instruction->location.is_exact) return;
  parting_stores_.try_emplace(store.instruction,
                              warp * warp_size + first_lane(store.lanes & lanes));
}

void BarrierCheck::note_waiting(const Instruction& barrier, int thread) {
  if (barrier_ == nullptr) barrier_ = &barrier;
  if (barrier.location.site == barrier_->location.site) return;
  findings_->add(Finding::Kind::barrier, *barrier_, thread, [&] {
    return std::format(
        "a barrier that not every thread reaches: this one waits at another, on line {}",
        barrier.location.line);
  });
}

void BarrierCheck::release() {
  for (const auto& [store, thread] : parting_stores_) {
    if (!lies_beyond(*barrier_, *store)) continue;
    findings_->add(Finding::Kind::barrier, *barrier_, thread, [&] {
      return std::format(
          "a barrier that not every thread reaches: this one goes round it, and on to line {}",
          store->location.line);
    });
  }
  start_block();
}

bool BarrierCheck::lies_beyond(const Instruction& barrier, const Instruction& store) {
  const auto [known, is_new] = known_beyond_.try_emplace({&barrier, &store});
  if (is_new) {
    const std::vector<Instruction>& code = launch_->program->code;
    const size_t waits = &barrier - code.data();
    const size_t stores = &store - code.data();
    // Within one loop, the store is as much before the barrier as after it.
    known->second = can_reach(code, waits, stores) && !can_reach(code, stores, waits);
  }
  return known->second;
}

}  // namespace warplens::sim
