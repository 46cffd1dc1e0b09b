#pragma once

#include <memory>
#include <set>

#include "engine/report.hpp"
#include "engine/timed_run.hpp"

namespace warplens::plain {

/// Times each launch that a file's own `launch` function makes, those of Thrust and CUB included.
/// A plain file is compiled with the runtime's launch functions renamed to ours, which report here.
class LaunchRecorder {
 public:
  /// Forgets earlier launches, and records those that `work` makes on this thread. Throws an
  /// Error if the runtime refused one.
  void record(const std::function<void()>& work);

  /// Makes a launch by calling `launch`.
  static cudaError_t intercept(const cudaKernelNodeParams& shape, cudaStream_t stream,
                               const std::function<cudaError_t()>& launch);

  // Once the work has ended.
  /// A stage for each launch, or for each kernel where there are many. The total is their sum.
  [[nodiscard]] RunTimes times() const;
  [[nodiscard]] std::vector<KernelLaunch> launches() const;
  [[nodiscard]] int streams() const { return static_cast<int>(streams_.size()); }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  cudaError_t mark(size_t number, cudaStream_t stream);

  std::vector<cudaKernelNodeParams> shapes_;
  std::set<cudaStream_t> streams_;
  std::string refusal_;        ///< Of the first launch that was refused.
  std::vector<Event> events_;  ///< One before and one after each launch.
};

}  // namespace warplens::plain
