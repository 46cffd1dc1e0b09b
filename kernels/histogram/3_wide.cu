// Wide loads, and no queue on a flat image.
//
// Only as many blocks start as the GPU holds at once, and each thread has two 16-byte loads in
// flight. Where a warp's values all fall in one bin, as in a clear sky, one lane counts them all.
//
// Watch GB/s: reading the values is now most of the time, whatever they are.
#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

constexpr int quads_in_flight = 2;
constexpr int values_per_thread = 4 * quads_in_flight;  // A quad is four values.
constexpr int no_bin = -1;

__device__ void count_quad(Quad<float> quad, const Binning& binning, unsigned* counts) {
  int bins[4];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    bins[i] = is_counted(quad.at[i]) ? binning.bin_of(quad.at[i]) : no_bin;
  const int first = __shfl_sync(whole_warp, bins[0], 0);
  if (__all_sync(whole_warp,
                 bins[0] == first && bins[1] == first && bins[2] == first && bins[3] == first)) {
    if (lane_index() == 0 && first > no_bin) atomicAdd(&counts[first], 4 * warp_size);
    return;
  }
#pragma unroll
  for (const int bin : bins) {
    if (bin > no_bin) atomicAdd(&counts[bin], 1);
  }
}

/// Counts every tile that falls to this block.
__device__ void count_tiles(Span<const float> values, const Binning& binning, unsigned* counts) {
  const int tile = values_per_thread * blockDim.x;
  for (int first = blockIdx.x * tile; first < values.size; first += gridDim.x * tile) {
    Quad<float> quads[quads_in_flight];
    stream_quads(quads, values, first + 4 * threadIdx.x, 4 * blockDim.x, NAN);
#pragma unroll
    for (const Quad<float>& quad : quads) count_quad(quad, binning, counts);
  }
}

__global__ void count_wide(Span<const float> values, const reduce::Range* range,
                           Span<unsigned> counts) {
  extern __shared__ unsigned block_counts[];
  for (int bin = threadIdx.x; bin < counts.size; bin += blockDim.x) block_counts[bin] = 0;
  const Binning binning(*range, counts.size);
  __syncthreads();  // The bins are zero before anyone adds.

  count_tiles(values, binning, block_counts);
  __syncthreads();  // The block has finished counting.

  for (int bin = threadIdx.x; bin < counts.size; bin += blockDim.x) {
    if (block_counts[bin] > 0) atomicAdd(&counts[bin], block_counts[bin]);
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const size_t shared = job.counts.bytes();
  const int tiles = divide_up(job.values.size, values_per_thread * threads);
  const int blocks = min(tiles, resident_blocks(count_wide, threads, shared));
  return setup.launch([=](Run& run) {
    run.zero(job.counts);
    count_wide<<<blocks, threads, shared, run.stream>>>(job.values, job.range, job.counts);
  });
}

const Registration registration{
    prepare, {.idea = "Wide loads, safe on flat images", .block_sizes = whole_warps(1024)}};

}  // namespace
}  // namespace warplens::histogram
