// One launch, with wide loads.
//
// Only as many blocks start as the GPU holds at once. Each thread folds its share of the array in
// registers, 16 bytes per load, so the tree is left with one value per thread. The last block to
// finish merges the blocks' answers, which saves a second launch.
//
// Watch GB/s: the array is read once and nothing else moves.
#include "reduce/grid_range.cuh"

namespace warplens::reduce {
namespace {

constexpr int quads_in_flight = 4;
constexpr int values_per_thread = 4 * quads_in_flight;  // A quad is four values.

/// This thread's share of every tile that falls to its block.
__device__ Range fold_own_values(Span<const float> values) {
  const int tile = values_per_thread * blockDim.x;
  Range range = empty_range();
  for (int first = blockIdx.x * tile; first < values.size; first += gridDim.x * tile) {
    Quad<float> quads[quads_in_flight];
    stream_quads(quads, values, first + 4 * threadIdx.x, 4 * blockDim.x, NAN);
#pragma unroll
    for (const Quad<float>& quad : quads) {
#pragma unroll
      for (const float value : quad.at) range = merge(range, value);
    }
  }
  return range;
}

__global__ void reduce_one_pass(Span<const float> values, GridRange grid, Range* result) {
  grid.contribute(fold_own_values(values), result);
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const int tiles = divide_up(job.values.size, values_per_thread * threads);
  const int blocks = min(tiles, resident_blocks(reduce_one_pass, threads));
  const GridRange grid(setup, blocks);
  return setup.launch([=](Run& run) {
    run.zero(grid.finished_blocks);
    reduce_one_pass<<<blocks, threads, 0, run.stream>>>(job.values, grid, job.range);
  });
}

const Registration registration{
    prepare, {.idea = "One launch, with wide loads", .block_sizes = whole_warps(512)}};

}  // namespace
}  // namespace warplens::reduce
