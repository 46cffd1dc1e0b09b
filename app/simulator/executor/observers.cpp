#include "simulator/executor/observers.hpp"

#include <atomic>
#include <format>

namespace warplens::sim {

Observers::Observers(const Launch& launch, const BlockMemory& memory)
    : findings(launch), barrier_check(launch, findings), launch_(&launch), memory_(&memory) {
  if (launch.options.checks && !memory.shared().empty())
    shared_check.emplace(launch, memory, findings);
  if (launch.options.count) counter.emplace(*launch.program);
}

void Observers::start_block(uint64_t number, Trace* trace) {
  block_ = number;
  findings.start_block(number);
  barrier_check.start_block();
  if (shared_check) shared_check->start_block();
  tracer_.reset();
  if (trace != nullptr) tracer_.emplace(*trace, *memory_);
}

void Observers::on_access(const Instruction& instruction, const Access& access) {
  if (const int lane = access.uninitialised_lane; lane >= 0) {
    findings.add(Finding::Kind::uninitialised, instruction, access.warp * warp_size + lane, [&] {
      return std::format(
          "{} of {}, which nothing has written yet", access.noun(),
          memory_->describe_global(access.addresses[lane] + access.uninitialised_byte));
    });
  }
  if (shared_check && access.space == Space::shared) shared_check->check(instruction, access);
  if (counter) counter->count_access(instruction, access);
  if (tracer_) tracer_->note_access(instruction, access);
  if (launch_->options.watch) note_owner(*launch_->options.watch, access);
}

void Observers::note_owner(const Watch& watch, const Access& access) const {
  if (watch.reads != (access.kind == AccessKind::load)) return;
  const auto owner = static_cast<uint32_t>(launch_->blocks_before + block_ + 1);
  for (const int lane : EachLane{access.lanes}) {
    const uint64_t first = access.addresses[lane] - watch.address;
    if (first >= watch.bytes) continue;
    for (uint64_t byte = first; byte < first + access.bytes; byte += watch.element_bytes)
      std::atomic_ref(launch_->owners[byte / watch.element_bytes])
          .store(owner, std::memory_order_relaxed);
  }
}

void Observers::on_barrier(const Instruction& barrier) {
  barrier_check.release();
  if (shared_check) shared_check->pass_barrier();
  if (counter) counter->count_barrier(barrier);
  if (tracer_) tracer_->note_barrier(barrier);
}

}  // namespace warplens::sim
