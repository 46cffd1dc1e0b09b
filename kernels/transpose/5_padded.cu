// The tile padded by one column.
//
// With rows of 33 words, each row starts one bank further on, so a column touches all 32 banks
// and is read at once, where it took 32 turns.
//
// Watch the time against the rung below: the only change is the "+ 1".
#include "transpose/transpose.hpp"

namespace warplens::transpose {
namespace {

constexpr int side = 32;

__global__ void transpose_padded(Job job) {
  __shared__ unsigned tile[side][side + 1];
  const int left = blockIdx.x * side, top = blockIdx.y * side, u = threadIdx.x, v = threadIdx.y;
  if (job.input.contains(left + u, top + v)) tile[v][u] = job.input.at(left + u, top + v);
  __syncthreads();  // Each thread writes out what another read in.
  if (job.output.contains(top + u, left + v)) job.output.at(top + u, left + v) = tile[u][v];
}

Launch prepare(const Job& job, Setup& setup) {
  const dim3 block(side, side), grid = grid_2d(job.input.width, job.input.height, block);
  return setup.launch([=](Run& run) { transpose_padded<<<grid, block, 0, run.stream>>>(job); });
}

const Registration registration{
    prepare, {.idea = "The tile, padded", .block_sizes = only_block_size(side * side)}};

}  // namespace
}  // namespace warplens::transpose
