#pragma once

#include "simulator/checks/barrier_check.hpp"
#include "simulator/checks/footprint.hpp"
#include "simulator/checks/race_check.hpp"
#include "simulator/timing/recorder.hpp"
#include "simulator/xray/counter.hpp"
#include "simulator/xray/tracer.hpp"

namespace warplens::sim {

class BlockFlow;
class StepRecorder;

/// The checks and the recorders, as far as a launch has asked for them, and the passing of a
/// block's events to each.
class Observers {
 public:
  Observers(const Launch& launch, BlockMemory& memory);
  Observers(const Observers&) = delete;
  Observers& operator=(const Observers&) = delete;
  ~Observers();

  /// `trace` is null unless this block is followed.
  void start_block(uint64_t number, Trace* trace);
  /// Before each round of the warps' turns.
  void start_round();
  /// After it, with the access that faulted if any did.
  void end_round(const Access* failed = nullptr) const;
  /// For the first instruction of a straight run, this stands for all of them.
  void on_instruction(const Instruction& instruction, int warp, LaneMask lanes) {
    if (!want_accesses_) [[likely]]
      return;
    if (counter) counter->count_instruction(instruction, lanes);
    if (recorder_) recorder_->note_instruction(warp, instruction, lanes);
    if (steps || flow_) show_to_debugger(instruction, warp, lanes);
  }
  /// Whether `on_access` has anything to do.
  [[nodiscard]] bool want_accesses() const { return want_accesses_; }
  /// After the access is made. Generic addresses make one access for each space among them.
  void on_access(const Instruction& instruction, const Access& access);
  void on_shuffle(const Instruction& instruction, int warp, LaneMask lanes,
                  std::span<const int> sources, std::span<const uint32_t> values);
  void on_barrier(const Instruction& barrier);
  /// Reports the first of these lanes that reads what was never written. Each has `elements`
  /// values, and `computed` has a bit for each of those that the kernel computes with.
  void check_written(const Instruction& instruction, const RegionAccess& access, int warp,
                     LaneMask lanes, int elements, unsigned computed);

  Findings findings;
  BarrierCheck barrier_check;
  std::optional<RaceCheck> race_check;
  std::optional<FootprintRecorder> footprint;
  std::optional<Counter> counter;
  std::unique_ptr<StepRecorder> steps;

 private:
  void show_to_debugger(const Instruction& instruction, int warp, LaneMask lanes);
  void on_access_in_one_space(const Instruction& instruction, const Access& access);
  void note_owner(const Watch& watch, const Access& access) const;

  const Launch* launch_;
  BlockMemory* memory_;
  uint64_t block_ = 0;
  bool want_accesses_ = false;
  std::optional<Tracer> tracer_;
  std::optional<Recorder> recorder_;
  std::unique_ptr<BlockFlow> flow_;
};

}  // namespace warplens::sim
