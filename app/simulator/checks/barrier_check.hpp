#pragma once

#include "simulator/checks/findings.hpp"
#include "simulator/lanes.hpp"

namespace warplens::sim {

/// Finds barriers that not every live thread reaches: where some wait at another, or have branched
/// round it. A thread that has returned is not live, and is no fault.
class BarrierCheck {
 public:
  BarrierCheck(const Launch& launch, Findings& findings)
      : program_(launch.program), findings_(&findings) {}

  void start_block();
  /// These lanes have taken the side of a branch on which no barrier lies.
  void note_parting(const Instruction& branch, int warp, LaneMask lanes);
  /// For each group of threads that waits, once all do.
  void note_waiting(const Instruction& barrier, int thread);
  void release();

 private:
  struct Departure {
    const Instruction* branch = nullptr;
    int thread = 0;
  };

  bool is_return(const Instruction& branch);
  void report(int thread, const char* what, int other_line);

  const Program* program_;
  Findings* findings_;
  std::vector<Departure> partings_;  ///< Since the last barrier, one for each branch.
  const Instruction* barrier_ = nullptr;
  bool has_reported_ = false;  ///< After one fault, a block's barriers are all out of step.
  std::map<const Instruction*, bool> known_returns_;
};

}  // namespace warplens::sim
