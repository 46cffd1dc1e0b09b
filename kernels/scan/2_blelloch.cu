// Blelloch's scan, a tile at a time in shared memory.
//
// One sweep up a tree totals the values, and one sweep down hands each node the sum before it. That
// is twice the steps of the rung below, but only 2n additions in place of n log2(n).
//
// Watch GB/s: doing less work matters more than taking fewer steps.
#include "scan/levels.cuh"

namespace warplens::scan {
namespace {

constexpr int threads = 512, tile_size = 2 * threads;

__global__ void scan_blelloch(Span<const unsigned> values, unsigned* sums, unsigned* totals) {
  __shared__ unsigned tile[tile_size];
  const int first = blockIdx.x * tile_size, t = threadIdx.x;
  for (int i = t; i < tile_size; i += threads) tile[i] = value_or_zero(values, first + i);

  // Up: each node becomes the total of the leaves under it.
  for (int stride = 1; stride < tile_size; stride *= 2) {
    __syncthreads();  // The level below is finished.
    const int right = 2 * stride * (t + 1) - 1;
    if (right < tile_size) tile[right] += tile[right - stride];
  }
  if (t == 0) {
    totals[blockIdx.x] = tile[tile_size - 1];
    tile[tile_size - 1] = 0;
  }
  // Down: each node becomes the total of the leaves before it.
  for (int stride = tile_size / 2; stride > 0; stride /= 2) {
    const int right = 2 * stride * (t + 1) - 1;
    if (right < tile_size) {
      const unsigned left_total = tile[right - stride];
      tile[right - stride] = tile[right];
      tile[right] += left_total;
    }
    __syncthreads();  // This level is finished.
  }
  for (int i = t; i < tile_size && first + i < values.size; i += threads) sums[first + i] = tile[i];
}

Launch prepare(const Job& job, Setup& setup) { return launch_levels(job, setup, scan_blelloch); }

const Registration registration{prepare,
                                {.idea = "Blelloch: up a tree, then down",
                                 .block_sizes = only_block_size(threads),
                                 .steps = Steps::at_barriers}};

}  // namespace
}  // namespace warplens::scan
