// One pass, with look-back.
//
// A block scans its tile in registers with warp shuffles and publishes the tile's sum. It then
// adds up the sums that earlier blocks have published, so no second pass over the array is needed.
// Tiles come from an atomic counter, so that a block never waits for one that has not started.
//
// Watch GB/s: each value is read once and written once, as in a copy.
#include "scan/look_back.cuh"
#include "scan/scan.hpp"

namespace warplens::scan {
namespace {

constexpr int most_threads = 512;
constexpr int quads_per_thread = 12;  // Large tiles look back seldom, but must fit in registers.
constexpr int values_per_thread = 4 * quads_per_thread;  // A quad is four values.
constexpr int line = 32;                                 // The values in a line of the cache.
constexpr int warp_step = 4 * warp_size;                 // The values that a warp loads at once.

/// Turns a warp's run of values into their exclusive sums, and returns their total.
__device__ unsigned scan_warp_run(Quad<unsigned> (&quads)[quads_per_thread]) {
  unsigned total = 0;
#pragma unroll
  for (Quad<unsigned>& quad : quads) {
    const unsigned own = quad.at[0] + quad.at[1] + quad.at[2] + quad.at[3];
    const unsigned inclusive = warp_inclusive_sum(own);
    unsigned sum = total + inclusive;
#pragma unroll
    for (int i = 3; i >= 0; --i) quad.at[i] = sum -= quad.at[i];
    total += __shfl_sync(whole_warp, inclusive, warp_size - 1);
  }
  return total;
}

__device__ void prefetch_tile(Span<const unsigned> values, int tile, int tile_size) {
  const int first = tile * tile_size, end = min(first + tile_size, values.size);
  for (int i = first + line * threadIdx.x; i < end; i += line * blockDim.x) prefetch(&values[i]);
}

__device__ void add_and_store(Quad<unsigned> (&quads)[quads_per_thread], unsigned before,
                              Span<unsigned> sums, int first) {
#pragma unroll
  for (int q = 0; q < quads_per_thread; ++q) {
#pragma unroll
    for (unsigned& sum : quads[q].at) sum += before;
    const int index = first + q * warp_step;
    if (index + 4 <= sums.size) {
      // A streaming store leaves the L2 cache to the tiles that were prefetched.
      __stcs(reinterpret_cast<uint4*>(&sums[index]), reinterpret_cast<const uint4&>(quads[q]));
    } else {
      store_quad(sums, index, quads[q]);
    }
  }
}

__global__ void __launch_bounds__(most_threads)
    scan_look_back(Span<const unsigned> values, Span<unsigned> sums, TileWord* tile_words,
                   TileWord* tile_counter, int tiles_ahead) {
  const int tile = take_tile(tile_counter), tile_size = blockDim.x * values_per_thread;
  const int first =
      tile * tile_size + warp_index() * quads_per_thread * warp_step + 4 * lane_index();
  Quad<unsigned> quads[quads_per_thread];
  load_quads(quads, values, first, warp_step, 0U);
  // While this block waits for those before it, memory can be fetching a later block's values.
  prefetch_tile(values, tile + tiles_ahead, tile_size);
  const unsigned warp_total = scan_warp_run(quads);
  add_and_store(quads, sum_before_warp(warp_total, tile_words, tile), sums, first);
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const int tiles = divide_up(job.values.size, values_per_thread * threads);
  // A prefetched tile must still be in the L2 cache when its block starts, so it is only a
  // third of the running blocks ahead.
  const int tiles_ahead = resident_blocks(scan_look_back, threads) / 3;
  const Span<TileWord> words = setup.scratch<TileWord>(tiles + 1);  // The last is the counter.
  return setup.launch([=](Run& run) {
    run.zero(words);
    scan_look_back<<<tiles, threads, 0, run.stream>>>(job.values, job.sums, words.data,
                                                      &words[tiles], tiles_ahead);
  });
}

const Registration registration{
    prepare, {.idea = "One pass, with look-back", .block_sizes = whole_warps(256, most_threads)}};

}  // namespace
}  // namespace warplens::scan
