#pragma once

#include "simulator/checks/barrier_check.hpp"
#include "simulator/checks/shared_check.hpp"
#include "simulator/xray/counter.hpp"
#include "simulator/xray/tracer.hpp"

namespace warplens::sim {

/// The checks and the X-ray, as far as a launch has asked for them, and the passing of a block's
/// events to each.
class Observers {
 public:
  Observers(const Launch& launch, const BlockMemory& memory);

  /// `trace` is null unless this block is followed.
  void start_block(uint64_t number, Trace* trace);
  /// After the access is made.
  void on_access(const Instruction& instruction, const Access& access);
  void on_barrier(const Instruction& barrier);

  Findings findings;
  BarrierCheck barrier_check;
  std::optional<SharedCheck> shared_check;
  std::optional<Counter> counter;

 private:
  void note_owner(const Watch& watch, const Access& access) const;

  const Launch* launch_;
  const BlockMemory* memory_;
  uint64_t block_ = 0;
  std::optional<Tracer> tracer_;
};

}  // namespace warplens::sim
