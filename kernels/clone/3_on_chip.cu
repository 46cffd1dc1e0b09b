// Many sweeps per launch, on chip.
//
// A block holds a tile in registers and sweeps it again and again. It cannot see its neighbours'
// progress, so the tile goes stale from its edge, one cell per sweep; after 20 sweeps it keeps only
// the middle. Most of the work is thrown away, and it is still far cheaper than the launches saved.
//
// Watch the time against the rung below.
#include "clone/clone.hpp"
#include "core/graph.cuh"

namespace warplens::clone {
namespace {

constexpr int side = 64;  // Of a tile. Each of a warp's 32 lanes has two of its columns.
constexpr int rows = 8, warps = side / rows;  // Each warp has eight of its rows.
constexpr int threads = 32 * warps;
constexpr int halo = 20, useful = side - 2 * halo;

__global__ void __launch_bounds__(threads)
    sweep_on_chip(Field field, const float* from, float* to, int sweeps) {
  // Each warp's top and bottom rows. Two sets take turns, which saves a second barrier per sweep.
  __shared__ float2 tops[2][warps][32], bottoms[2][warps][32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int u = 2 * lane, v = warp * rows;  // This thread's first cell, within the tile.
  const int tiles_across = divide_up(field.width, useful);
  const int x = blockIdx.x % tiles_across * useful - halo + u;
  const int y = blockIdx.x / tiles_across * useful - halo + v;

  // next = neighbours * scale + offset serves for a fixed cell too, whose scale is 0.
  float value[rows][2], scale[rows][2], offset[rows][2];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
#pragma unroll
    for (int column = 0; column < 2; ++column) {
      const int cell = min(max(y + row, 0), field.height - 1) * field.width +
                       min(max(x + column, 0), field.width - 1);
      const float guide = field.guide[cell];
      value[row][column] = from[cell];
      scale[row][column] = isnan(guide) ? 0 : 0.25F;
      offset[row][column] = isnan(guide) ? value[row][column] : guide;
    }
  }

#pragma unroll 4
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    tops[sweep % 2][warp][lane] = {value[0][0], value[0][1]};
    bottoms[sweep % 2][warp][lane] = {value[rows - 1][0], value[rows - 1][1]};
    __syncthreads();  // The neighbouring warps' rows are there.
    float2 above = bottoms[sweep % 2][max(warp - 1, 0)][lane];
    const float2 beyond = tops[sweep % 2][min(warp + 1, warps - 1)][lane];
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const float2 own{value[row][0], value[row][1]};
      const float2 below =
          row + 1 < rows ? float2{value[(row + 1) % rows][0], value[(row + 1) % rows][1]} : beyond;
      // The cells to the left and to the right are in the neighbouring lanes' registers.
      const float left = __shfl_up_sync(0xffffffff, own.y, 1);
      const float right = __shfl_down_sync(0xffffffff, own.x, 1);
      value[row][0] =
          __saturatef((left + own.y + above.x + below.x) * scale[row][0] + offset[row][0]);
      value[row][1] =
          __saturatef((own.x + right + above.y + below.y) * scale[row][1] + offset[row][1]);
      above = own;
    }
  }

#pragma unroll
  for (int row = 0; row < rows; ++row) {
#pragma unroll
    for (int column = 0; column < 2; ++column) {
      const bool fresh = min(u + column, v + row) >= halo && max(u + column, v + row) < side - halo;
      if (fresh && x + column < field.width && y + row < field.height)
        to[(y + row) * field.width + x + column] = value[row][column];
    }
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const Field field(job, setup);
  const int tiles = divide_up(field.width, useful) * divide_up(field.height, useful);
  const int launches = divide_up(job.iterations, halo);
  const Graph& sweeps = setup.keep<Graph>([&](cudaStream_t stream) {
    for (int i = 0; i < launches; ++i) {
      sweep_on_chip<<<tiles, threads, 0, stream>>>(field, field.values[i % 2],
                                                   field.values[1 - i % 2],
                                                   min(halo, job.iterations - i * halo));
    }
  });
  return with_start_and_paste_on_gpu(job, field, Launch::of(sweeps), field.values[launches % 2],
                                     setup);
}

const Registration registration{
    prepare, {.idea = "Many sweeps per launch, on chip", .block_sizes = only_block_size(threads)}};

}  // namespace
}  // namespace warplens::clone
