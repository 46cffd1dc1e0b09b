// The peer: CUB's selection, of indices that are counted and not loaded.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "compact/compact.hpp"
#include "core/cub.cuh"

namespace warplens::compact {
namespace {

struct IsAbove {
  float threshold;
  __device__ bool operator()(float value) const { return value > threshold; }
};

Launch prepare(const Job& job, Setup& setup) {
  return launch_cub(setup, [=](void* scratch, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSelect::FlaggedIf(scratch, bytes, thrust::counting_iterator<unsigned>(0),
                                        job.values.data, job.indices, job.count, job.values.size,
                                        IsAbove{job.threshold}, stream);
  });
}

const Registration registration{prepare, {.idea = "NVIDIA's DeviceSelect", .library = true}};

}  // namespace
}  // namespace warplens::compact
