// The peer: CUB's reduction, finding both ends in one pass.
#include <cub/device/device_reduce.cuh>

#include "core/cub.cuh"
#include "reduce/reduce.hpp"

namespace warplens::reduce {
namespace {

struct ToRange {
  __device__ Range operator()(float value) const { return {value, value}; }
};

struct Merge {
  __device__ Range operator()(Range a, Range b) const { return merge(a, b); }
};

Launch prepare(const Job& job, Setup& setup) {
  return launch_cub(setup, [=](void* scratch, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, job.values.data, job.range,
                                              job.values.size, Merge{}, ToRange{}, empty_range(),
                                              stream);
  });
}

const Registration registration{prepare, {.idea = "NVIDIA's DeviceReduce", .library = true}};

}  // namespace
}  // namespace warplens::reduce
