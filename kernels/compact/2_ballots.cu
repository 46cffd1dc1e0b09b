// Warp ballots, in one pass.
//
// A ballot gathers 32 flags into one word, and counting its bits scans them. A warp's 1024 flags
// fit in one register per lane, and look-back gives the block its place, so no flag reaches memory.
//
// Watch GB/s: each value is read once, and each index written once.
#include "compact/compact.hpp"
#include "scan/look_back.cuh"

namespace warplens::compact {
namespace {

constexpr int most_threads = 512;
constexpr int run_length = warp_size * warp_size;  // The values behind one word in every lane.

/// Lane k gets the flags of values `first + 32k` to `first + 32k + 31`.
__device__ unsigned gather_flags(const Job& job, int first) {
  float values[warp_size];
  const float* own = job.values.data + first + lane_index();
  const int left = job.values.size - first - lane_index();
#pragma unroll
  for (int k = 0; k < warp_size; ++k)
    values[k] = k * warp_size < left ? __ldcs(own + k * warp_size) : job.threshold;
  unsigned flags = 0;
#pragma unroll
  for (int k = 0; k < warp_size; ++k) {
    const unsigned ballot = __ballot_sync(whole_warp, values[k] > job.threshold);
    if (lane_index() == k) flags = ballot;
  }
  return flags;
}

/// `place` is where the first index that this lane's word keeps goes.
__device__ void write_indices(unsigned* indices, int first, unsigned flags, unsigned place) {
  if (!__any_sync(whole_warp, flags != 0)) return;
  const unsigned own_bit = 1U << lane_index();
#pragma unroll 8
  for (int k = 0; k < warp_size; ++k) {
    const unsigned ballot = __shfl_sync(whole_warp, flags, k),
                   start = __shfl_sync(whole_warp, place, k);
    if (ballot & own_bit)
      indices[start + __popc(ballot & (own_bit - 1))] = first + k * warp_size + lane_index();
  }
}

__global__ void __launch_bounds__(most_threads)
    compact_ballots(Job job, scan::TileWord* tile_words, scan::TileWord* tile_counter,
                    int tiles_ahead) {
  const int tile = take_tile(tile_counter);
  const int first = (tile * blockDim.x + threadIdx.x) / warp_size * run_length;
  const unsigned flags = gather_flags(job, first);
  // While this block waits for those before it, memory can be fetching a later block's values.
  const int later = ((tile + tiles_ahead) * blockDim.x + threadIdx.x) * warp_size;
  if (later < job.values.size) prefetch(&job.values[later]);
  const unsigned inclusive = warp_inclusive_sum(__popc(flags));
  const unsigned kept = __shfl_sync(whole_warp, inclusive, warp_size - 1);
  const unsigned start = scan::sum_before_warp(kept, tile_words, tile);
  write_indices(job.indices, first, flags, start + inclusive - __popc(flags));
  if (tile == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) *job.count = start + kept;
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const int tiles = divide_up(job.values.size, threads * warp_size);
  // Any further ahead, and a tile might leave the L2 cache before its block starts.
  const int tiles_ahead = resident_blocks(compact_ballots, threads) / 3;
  // One word per tile, and then the counter that gives out the tiles.
  const Span<scan::TileWord> words = setup.scratch<scan::TileWord>(tiles + 1);
  return setup.launch([=](Run& run) {
    run.zero(words);
    compact_ballots<<<tiles, threads, 0, run.stream>>>(job, words.data, &words[tiles], tiles_ahead);
  });
}

const Registration registration{
    prepare, {.idea = "Warp ballots, in one pass", .block_sizes = whole_warps(256, most_threads)}};

}  // namespace
}  // namespace warplens::compact
