#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace warplens {

/// Keeps a stream waiting while the host enqueues behind it, so that the gaps between the host's
/// launches are not charged to the kernels. It lets go by itself after some milliseconds, because
/// the host may be waiting in turn: under a profiler, or in a library that synchronises.
class StreamHold {
 public:
  StreamHold();

  void hold(cudaStream_t stream);
  void release();

 private:
  std::unique_ptr<int, cudaError_t (*)(void*)> released_;  ///< Host memory that the GPU can read.
};

}  // namespace warplens
