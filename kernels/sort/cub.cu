// The peer: CUB's radix sort of pairs.
#include <cub/device/device_radix_sort.cuh>

#include "core/cub.cuh"
#include "sort/sort.hpp"

namespace warplens::sort {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return launch_cub(setup, [=](void* scratch, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.input.keys, job.output.keys,
                                           job.input.values, job.output.values, job.count, 0, 32,
                                           stream);
  });
}

const Registration registration{prepare, {.idea = "NVIDIA's SortPairs", .library = true}};

}  // namespace
}  // namespace warplens::sort
