#pragma once

#include "simulator/checks/findings.hpp"
#include "simulator/memory/access.hpp"

namespace warplens::sim {

/// Finds barriers that not every live thread reaches: where some wait at another, or go round it
/// and do the work that lies beyond. A thread that has returned is not live, and is no fault.
class BarrierCheck {
 public:
  BarrierCheck(const Launch& launch, Findings& findings);

  void start_block();
  void note_access(const Instruction& instruction, const Access& access) {
    if (access.space == Space::shared) {
      last_work_[access.warp].shared = {&instruction, access.lanes};
    } else if (access.space == Space::global && access.kind != AccessKind::load) {
      last_work_[access.warp].global = {&instruction, access.lanes};
    }
  }
  void note_exit(int warp, LaneMask lanes);
  /// For each group of threads that waits, once all do.
  void note_waiting(const Instruction& barrier, int thread);
  void release();

 private:
  struct Work {
    const Instruction* instruction = nullptr;
    LaneMask lanes = 0;
  };

  /// A warp's last use of shared memory and its last global write, since the last barrier.
  struct LastWork {
    Work shared;
    Work global;
  };

  void start_phase();
  bool goes_round(const Instruction& barrier, const Instruction& work);
  void report(int thread, const char* what, int other_line);

  const Launch* launch_;
  Findings* findings_;
  std::vector<LastWork> last_work_;
  /// The last work of the threads that have ended since then, with one thread for each.
  std::map<const Instruction*, int> parting_work_;
  const Instruction* barrier_ = nullptr;
  bool has_reported_ = false;  ///< After one fault, a block's barriers are all out of step.
  std::map<std::pair<const Instruction*, const Instruction*>, bool> known_;
};

}  // namespace warplens::sim
