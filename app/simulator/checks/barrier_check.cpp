#include "simulator/checks/barrier_check.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <utility>

#include "simulator/decoder/flow_graph.hpp"

namespace warplens::sim {
namespace {

/// Also true where the source cannot be read.
bool may_return_before(const Program& program, int last_line) {
  std::ifstream source(program.file);
  std::string text;
  for (int line = 1; line <= last_line; ++line) {
    if (!std::getline(source, text)) return true;
    if (line >= program.first_line && text.find("return") < text.find("//")) return true;
  }
  return last_line == 0;
}

}  // namespace

BarrierCheck::BarrierCheck(const Launch& launch, Findings& findings)
    : launch_(&launch), findings_(&findings), last_work_(launch.warps()) {}

void BarrierCheck::start_block() {
  start_phase();
  has_reported_ = false;
}

void BarrierCheck::start_phase() {
  std::ranges::fill(last_work_, LastWork{});
  parting_work_.clear();
  barrier_ = nullptr;
}

void BarrierCheck::note_exit(int warp, LaneMask lanes) {
  for (const Work& work : {last_work_[warp].shared, last_work_[warp].global}) {
    if ((work.lanes & lanes) != 0)
      parting_work_.try_emplace(work.instruction,
                                warp * warp_size + first_lane(work.lanes & lanes));
  }
}

void BarrierCheck::note_waiting(const Instruction& barrier, int thread) {
  if (barrier_ == nullptr) barrier_ = &barrier;
  if (barrier.location.site != barrier_->location.site)
    report(thread, "waits at another, on", barrier.location.line);
}

void BarrierCheck::release() {
  for (const auto& [work, thread] : parting_work_) {
    if (goes_round(*barrier_, *work))
      report(thread, "goes round it, and on to", work->location.line);
  }
  start_phase();
}

bool BarrierCheck::goes_round(const Instruction& barrier, const Instruction& work) {
  const auto [known, is_new] = known_.try_emplace({&barrier, &work});
  if (!is_new) return known->second;
  const Program& program = *launch_->program;
  const size_t waits = &barrier - program.code.data();
  const size_t works = &work - program.code.data();
  // Within one loop, the work is as much before the barrier as after it.
  const bool lies_beyond =
      can_reach(program.code, waits, works) && !can_reach(program.code, works, waits);
  // The compiler merges a store before a `return` with one at the kernel's end, and then only the
  // source can tell that the thread had left.
  return known->second = lies_beyond && (work.space == Space::shared ||
                                         !may_return_before(program, barrier.location.line));
}

void BarrierCheck::report(int thread, const char* what, int other_line) {
  if (std::exchange(has_reported_, true)) return;
  findings_->add(Finding::Kind::barrier, *barrier_, thread, [&] {
    return std::format("a barrier that not every thread reaches: this one {} line {}", what,
                       other_line);
  });
}

}  // namespace warplens::sim
