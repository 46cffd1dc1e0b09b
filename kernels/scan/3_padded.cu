// Blelloch's scan without bank conflicts.
//
// Shared memory has 32 banks, and lanes that want different words of one bank take turns. The
// tree's strides are powers of two, so up to 32 lanes meet in one. A spare word after every 32
// parts them.
//
// Watch the time against the rung below: only the addresses have changed.
#include "scan/levels.cuh"

namespace warplens::scan {
namespace {

constexpr int threads = 512, tile_size = 2 * threads;

__device__ int padded(unsigned i) { return i + i / warp_size; }

__global__ void scan_padded(Span<const unsigned> values, unsigned* sums, unsigned* totals) {
  __shared__ unsigned tile[tile_size + tile_size / warp_size];
  const int first = blockIdx.x * tile_size, t = threadIdx.x;
  for (int i = t; i < tile_size; i += threads) tile[padded(i)] = value_or_zero(values, first + i);

  // Up: each node becomes the total of the leaves under it.
  for (int stride = 1; stride < tile_size; stride *= 2) {
    __syncthreads();  // The level below is finished.
    const int right = 2 * stride * (t + 1) - 1;
    if (right < tile_size) tile[padded(right)] += tile[padded(right - stride)];
  }
  if (t == 0) {
    totals[blockIdx.x] = tile[padded(tile_size - 1)];
    tile[padded(tile_size - 1)] = 0;
  }
  // Down: each node becomes the total of the leaves before it.
  for (int stride = tile_size / 2; stride > 0; stride /= 2) {
    const int right = 2 * stride * (t + 1) - 1;
    if (right < tile_size) {
      const unsigned left_total = tile[padded(right - stride)];
      tile[padded(right - stride)] = tile[padded(right)];
      tile[padded(right)] += left_total;
    }
    __syncthreads();  // This level is finished.
  }
  for (int i = t; i < tile_size && first + i < values.size; i += threads)
    sums[first + i] = tile[padded(i)];
}

Launch prepare(const Job& job, Setup& setup) { return launch_levels(job, setup, scan_padded); }

const Registration registration{prepare,
                                {.idea = "Blelloch without bank conflicts",
                                 .block_sizes = only_block_size(threads),
                                 .steps = Steps::at_barriers}};

}  // namespace
}  // namespace warplens::scan
