// The peer: CUB's exclusive sum.
#include <cub/device/device_scan.cuh>

#include "core/cub.cuh"
#include "scan/scan.hpp"

namespace warplens::scan {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return launch_cub(setup, [=](void* scratch, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, job.values.data, job.sums.data,
                                         job.values.size, stream);
  });
}

const Registration registration{prepare, {.idea = "NVIDIA's ExclusiveSum", .library = true}};

}  // namespace
}  // namespace warplens::scan
