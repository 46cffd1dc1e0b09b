#include "engine/plain/launch_recorder.hpp"

#include <format>
#include <map>

#include "core/errors.hpp"
#include "engine/launches.hpp"
#include "simulator/wording.hpp"

namespace warplens::plain {
namespace {

thread_local LaunchRecorder* current_recorder = nullptr;

cudaKernelNodeParams shape_of(const void* function, dim3 grid, dim3 block, size_t shared_bytes) {
  return {const_cast<void*>(function),         grid,    block,
          static_cast<unsigned>(shared_bytes), nullptr, nullptr};
}

/// Empty if the error is not about the launch's shape, but an earlier kernel's fault.
std::string describe_refusal(const cudaKernelNodeParams& shape, cudaError_t status) {
  cudaFuncAttributes attributes{};
  if ((status != cudaErrorInvalidValue && status != cudaErrorInvalidConfiguration &&
       status != cudaErrorLaunchOutOfResources) ||
      cudaFuncGetAttributes(&attributes, shape.func) != cudaSuccess)
    return {};
  const auto triple = [](dim3 size) { return sim::Triple{size.x, size.y, size.z}; };
  return sim::describe_refusal(KernelNames().of(shape.func), triple(shape.gridDim),
                               triple(shape.blockDim), shape.sharedMemBytes,
                               {static_cast<uint64_t>(attributes.maxThreadsPerBlock),
                                static_cast<uint64_t>(attributes.maxDynamicSharedSizeBytes)});
}

}  // namespace

void LaunchRecorder::record(const std::function<void()>& work) {
  shapes_.clear();
  streams_.clear();
  refusal_.clear();
  current_recorder = this;
  const std::unique_ptr<LaunchRecorder, void (*)(LaunchRecorder*)> stop(
      this, [](LaunchRecorder*) { current_recorder = nullptr; });
  work();
  if (refusal_.empty()) return;
  cudaGetLastError();  // Or the next launch would be blamed for this error.
  throw Error(refusal_);
}

cudaError_t LaunchRecorder::mark(size_t number, cudaStream_t stream) {
  if (number == events_.size()) {
    cudaEvent_t event = nullptr;
    if (const cudaError_t status = cudaEventCreate(&event); status != cudaSuccess) return status;
    events_.emplace_back(event, cudaEventDestroy);
  }
  return cudaEventRecord(events_[number].get(), stream);
}

cudaError_t LaunchRecorder::intercept(const cudaKernelNodeParams& shape, cudaStream_t stream,
                                      const std::function<cudaError_t()>& launch) {
  LaunchRecorder* recorder = current_recorder;
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  // A launch into a graph does not run now, so it has no time.
  if (recorder == nullptr || cudaStreamIsCapturing(stream, &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone)
    return launch();
  const size_t first = 2 * recorder->shapes_.size();
  cudaError_t status = recorder->mark(first, stream);
  if (status == cudaSuccess) status = launch();
  if (recorder->refusal_.empty()) recorder->refusal_ = describe_refusal(shape, status);
  if (status == cudaSuccess) status = recorder->mark(first + 1, stream);
  if (status != cudaSuccess) return status;
  recorder->shapes_.push_back(shape);
  recorder->streams_.insert(stream);
  return cudaSuccess;
}

RunTimes LaunchRecorder::times() const {
  constexpr size_t most_stages = 12;
  RunTimes times;
  KernelNames names;
  std::map<std::string, int> counts;
  for (size_t i = 0; i < shapes_.size(); ++i) {
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, events_[2 * i].get(), events_[2 * i + 1].get()));
    std::string name = names.of(shapes_[i].func);
    if (const int count = ++counts[name]; count > 1 && shapes_.size() <= most_stages)
      name += std::format(" {}", count);
    const auto known =
        std::ranges::find(times.stages, name, &std::pair<std::string, double>::first);
    (known == times.stages.end() ? times.stages.emplace_back(name, 0) : *known).second +=
        1000.0 * milliseconds;
    times.total += 1000.0 * milliseconds;
  }
  return times;
}

std::vector<KernelLaunch> LaunchRecorder::launches() const { return describe_launches(shapes_); }

// These are the names that cmake/PlainFiles.cmake gives the runtime's functions.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

cudaError_t warplens_cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
  return LaunchRecorder::intercept(shape_of(function, grid, block, shared_bytes), stream, [&] {
    return cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  });
}

cudaError_t warplens_cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration,
                                         const void* function, void** arguments) {
  return LaunchRecorder::intercept(
      shape_of(function, configuration->gridDim, configuration->blockDim,
               configuration->dynamicSmemBytes),
      configuration->stream,
      [&] { return cudaLaunchKernelExC(configuration, function, arguments); });
}

/// CUDA 13 launches through a handle. Here that is the kernel's function itself.
cudaError_t warplens___cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t warplens___cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return warplens_cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

}  // namespace warplens::plain
