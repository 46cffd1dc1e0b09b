#pragma once

#include "simulator/checks/findings.hpp"
#include "simulator/lanes.hpp"

namespace warplens::sim {

/// Finds barriers that not every live thread reaches: where some wait at another, or go round it
/// and do the work that lies beyond. A thread that has returned is not live, and is no fault.
class BarrierCheck {
 public:
  BarrierCheck(const Launch& launch, Findings& findings);

  void start_block();
  void note_store(const Instruction& store, int warp, LaneMask lanes) {
    last_stores_[warp] = {&store, lanes};
  }
  void note_exit(int warp, LaneMask lanes);
  /// For each group of threads that waits, once all do.
  void note_waiting(const Instruction& barrier, int thread);
  void release();

 private:
  struct Store {
    const Instruction* instruction = nullptr;
    LaneMask lanes = 0;
  };

  bool lies_beyond(const Instruction& barrier, const Instruction& store);

  const Launch* launch_;
  Findings* findings_;
  std::vector<Store> last_stores_;  ///< Each warp's, since the last barrier.
  /// The last stores of the threads that have ended since then, with one thread for each.
  std::map<const Instruction*, int> parting_stores_;
  const Instruction* barrier_ = nullptr;
  std::map<std::pair<const Instruction*, const Instruction*>, bool> known_beyond_;
};

}  // namespace warplens::sim
