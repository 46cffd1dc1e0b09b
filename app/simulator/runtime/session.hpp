#pragma once

#include <driver_types.h>

#include "simulator/executor/launch.hpp"

namespace warplens::sim {

/// Runs launches as the program has asked through Control, and keeps what they show.
class Session {
 public:
  void begin(const Options& options, Watcher watcher);
  Observations end();

  /// Returns the error that a GPU would have from then on, or cudaSuccess.
  cudaError_t run(Launch launch);
  void report(const Finding& finding);

 private:
  bool is_begun_ = false;
  Options options_;
  Watcher watcher_;
  Observations observations_;
  uint64_t finished_threads_ = 0;
  uint64_t blocks_so_far_ = 0;
};

}  // namespace warplens::sim
