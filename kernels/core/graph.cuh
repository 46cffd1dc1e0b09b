#pragma once

#include "core/version.hpp"

namespace warplens {

/// Launches that are recorded once, and then handed to the GPU in one call. Make it with
/// Setup::keep.
class Graph {
 public:
  /// Records what `enqueue(stream)` enqueues, without running it.
  template <class Enqueue>
  explicit Graph(const Enqueue& enqueue) {
    check_cuda(cudaStreamCreateWithFlags(&owned_.stream, cudaStreamNonBlocking));
    check_cuda(cudaStreamBeginCapture(owned_.stream, cudaStreamCaptureModeThreadLocal));
    enqueue(owned_.stream);
    check_cuda(cudaStreamEndCapture(owned_.stream, &owned_.graph));
    check_cuda(cudaGraphInstantiate(&owned_.ready, owned_.graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void operator()(Run& run) const { check_cuda(cudaGraphLaunch(owned_.ready, run.stream)); }

 private:
  struct Owned {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;

    ~Owned() {
      if (ready != nullptr) cudaGraphExecDestroy(ready);
      if (graph != nullptr) cudaGraphDestroy(graph);
      if (stream != nullptr) cudaStreamDestroy(stream);
    }
  } owned_;
};

}  // namespace warplens
