// Bins in shared memory, fed by wide loads.
//
// Only as many blocks start as the GPU holds at once. Each counts its share of the array in bins
// of its own, where an atomic is cheap, and adds them to the global bins once at the end.
//
// Watch GB/s: reading the values is now most of the time.
#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

constexpr int quads_in_flight = 4;

__global__ void count_wide(Span<const float> values, const reduce::Range* range,
                           Span<unsigned> counts) {
  extern __shared__ unsigned block_counts[];
  for (int bin = threadIdx.x; bin < counts.size; bin += blockDim.x) block_counts[bin] = 0;
  const Binning binning(*range, counts.size);
  __syncthreads();  // The bins are zero before anyone adds.

  const int tile = 4 * quads_in_flight * blockDim.x;
  for (int first = blockIdx.x * tile; first < values.size; first += gridDim.x * tile) {
    Quad<float> quads[quads_in_flight];
    load_quads(quads, values, first + 4 * threadIdx.x, 4 * blockDim.x, NAN);
#pragma unroll
    for (const Quad<float>& quad : quads) {
#pragma unroll
      for (const float value : quad.at) {
        if (is_counted(value)) atomicAdd(&block_counts[binning.bin_of(value)], 1);
      }
    }
  }
  __syncthreads();  // The block has finished counting.

  for (int bin = threadIdx.x; bin < counts.size; bin += blockDim.x) {
    if (block_counts[bin] > 0) atomicAdd(&counts[bin], block_counts[bin]);
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const size_t shared = job.counts.bytes();
  const int tiles = divide_up(job.values.size, 4 * quads_in_flight * threads);
  const int blocks = min(tiles, resident_blocks(count_wide, threads, shared));
  return setup.launch([=](Run& run) {
    run.zero(job.counts);
    count_wide<<<blocks, threads, shared, run.stream>>>(job.values, job.range, job.counts);
  });
}

const Registration registration{
    prepare, {.idea = "Bins in shared memory, wide loads", .block_sizes = whole_warps(1024)}};

}  // namespace
}  // namespace warplens::histogram
