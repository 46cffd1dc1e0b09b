// The peer: CUB's even histogram. It wants its range on the host and leaves out the top, so it is
// given each value's bin, worked out as it reads.
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_histogram.cuh>

#include "core/cub.cuh"
#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

struct ToBin {
  const reduce::Range* range;
  int bins;

  __device__ float operator()(float value) const {
    const reduce::Range ends{__ldg(&range->lowest), __ldg(&range->highest)};
    return is_counted(value) ? Binning(ends, bins).bin_of(value) + 0.5F : -1;
  }
};

Launch prepare(const Job& job, Setup& setup) {
  const int bins = job.counts.size;
  const auto samples = thrust::make_transform_iterator(job.values.data, ToBin{job.range, bins});
  return launch_cub(setup, [=](void* scratch, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, samples, job.counts.data, bins + 1,
                                               0.0F, static_cast<float>(bins), job.values.size,
                                               stream);
  });
}

const Registration registration{prepare, {.idea = "NVIDIA's HistogramEven", .library = true}};

}  // namespace
}  // namespace warplens::histogram
