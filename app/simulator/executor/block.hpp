#pragma once

#include "simulator/executor/observers.hpp"
#include "simulator/executor/warp.hpp"

namespace warplens::sim {

/// Runs blocks of a launch on one host thread, one after another. A block's warps take turns.
class Block {
 public:
  enum class Progress : uint8_t { working, polling, finished, faulted };

  /// Of the predicates that threads brought to the barrier that is being released.
  struct Tally {
    unsigned threads = 0;
    unsigned true_votes = 0;
  };

  explicit Block(const Launch& of_launch);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void start(uint64_t number, Trace* trace);
  /// Gives each warp a turn. While `may_wait`, a warp that polls does not spend the budget.
  Progress advance(bool may_wait);

  /// It stands in for the clock.
  [[nodiscard]] uint64_t instructions_run() const { return instructions_run_; }
  [[nodiscard]] Tally tally() const { return tally_; }
  /// Once it has faulted.
  [[nodiscard]] Finding::Kind fault() const { return fault_; }

  const Launch& launch;
  BlockMemory memory;
  Observers observers;
  std::string printed;

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  /// Returns whether any of its lanes could run.
  bool take_turn(Warp& warp, bool may_wait);
  /// Runs until the lanes part, wait or meet others. Returns how many instructions that took.
  int follow(Warp& warp, Path path, int turn_left);
  LaneMask lanes_past_guard(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void change_course(Warp& warp, uint32_t place, LaneMask lanes);
  void end_turn(Warp& warp, LaneMask last_to_run);
  void enforce_budget(const Instruction& next, int thread);
  [[nodiscard]] LaneMask lanes_named(const Warp& warp, uint32_t place, LaneMask lanes) const;
  void run_collective(Warp& warp, uint32_t place, LaneMask lanes);
  void resolve_gathering(Warp& warp);
  bool release_barrier();

  const Instruction* code_;
  std::vector<CacheLine> registers_;
  std::vector<Warp> warps_;
  const Instruction* running_ = nullptr;
  uint64_t instructions_run_ = 0;
  uint64_t instructions_charged_ = 0;
  Tally tally_;
  Finding::Kind fault_ = Finding::Kind::unsupported;
};

}  // namespace warplens::sim
