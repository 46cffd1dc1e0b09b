// A tile in shared memory.
//
// A block reads a square along its rows, and writes it out along the rows of the result. The turn
// happens on chip, so that both the reads and the writes coalesce.
//
// Watch GB/s. A warp now reads a column of the tile, and all 32 words lie in one bank.
#include "transpose/transpose.hpp"

namespace warplens::transpose {
namespace {

constexpr int side = 32;

__global__ void transpose_tile(Job job) {
  __shared__ unsigned tile[side][side];
  const int left = blockIdx.x * side, top = blockIdx.y * side, u = threadIdx.x, v = threadIdx.y;
  if (job.input.contains(left + u, top + v)) tile[v][u] = job.input.at(left + u, top + v);
  __syncthreads();  // Each thread writes out what another read in.
  if (job.output.contains(top + u, left + v)) job.output.at(top + u, left + v) = tile[u][v];
}

Launch prepare(const Job& job, Setup& setup) {
  const dim3 block(side, side), grid = grid_2d(job.input.width, job.input.height, block);
  return setup.launch([=](Run& run) { transpose_tile<<<grid, block, 0, run.stream>>>(job); });
}

const Registration registration{
    prepare, {.idea = "A shared tile", .block_sizes = only_block_size(side * side)}};

}  // namespace
}  // namespace warplens::transpose
