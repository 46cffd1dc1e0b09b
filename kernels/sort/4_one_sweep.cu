// A byte a pass, and one sweep over the array for each.
//
// One launch counts all four digits of every key. In each pass a block then ranks its tile by the
// digit, learns by look-back how many of each digit came before it, and sorts the tile in shared
// memory, so that pairs of one digit leave in one coalesced run.
//
// Watch the number of launches: five, and the pairs cross memory four times.
#include "sort/sort.hpp"

namespace warplens::sort {
namespace {

constexpr int passes = 4, radix = 256;
constexpr int threads = 384, warps = threads / warp_size;
constexpr int keys_per_thread = 16, tile_size = threads * keys_per_thread;

// A tile's word for a digit: a count, under one of these marks. Zero until it is published.
constexpr unsigned own_count = 1U << 30, running_count = 2U << 30, count_bits = own_count - 1;

__device__ unsigned digit_of(unsigned key, int pass) { return key >> (8 * pass) & (radix - 1); }

__global__ void count_digits(Span<const unsigned> keys, unsigned* totals) {
  __shared__ unsigned counts[passes * radix];
  for (int i = threadIdx.x; i < passes * radix; i += blockDim.x) counts[i] = 0;
  __syncthreads();  // The counts are zero before anyone adds.
  for (int first = 4 * thread_x(); first < keys.size; first += 4 * threads_in_grid()) {
    const Quad<unsigned> quad = load_quad(keys, first, 0U);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (first + i >= keys.size) break;
#pragma unroll
      for (int pass = 0; pass < passes; ++pass) {
        atomicAdd(&counts[pass * radix + digit_of(quad.at[i], pass)], 1);
      }
    }
  }
  __syncthreads();  // The block has finished counting.
  for (int i = threadIdx.x; i < passes * radix; i += blockDim.x) atomicAdd(&totals[i], counts[i]);
}

/// How many keys with this digit the warp has met before this one. Counts this one too.
__device__ unsigned rank_in_warp(unsigned digit, unsigned* warp_counts) {
  unsigned alike = whole_warp;  // The lanes that agree with this one in every bit so far.
#pragma unroll
  for (unsigned bit = 1; bit < radix; bit *= 2) {
    const unsigned set = __ballot_sync(whole_warp, digit & bit);
    alike &= digit & bit ? set : ~set;
  }
  const unsigned rank = warp_counts[digit] + __popc(alike & ((1U << lane_index()) - 1));
  __syncwarp();  // All have read the count before the last of them updates it.
  if (alike >> lane_index() == 1) warp_counts[digit] = rank + 1;
  __syncwarp();
  return rank;
}

/// Where this tile's first key with this thread's digit goes. `words` is the digit's column.
__device__ unsigned look_back(volatile unsigned* words, unsigned count) {
  unsigned before = 0;
  for (int tile = blockIdx.x - 1;; --tile) {
    unsigned word;
    do word = words[tile * radix];
    while (word == 0);
    before += word & count_bits;
    if (word & running_count) break;
  }
  words[blockIdx.x * radix] = running_count | (before + count);
  return before;
}

__global__ void __launch_bounds__(threads, 2)
    sweep(Pairs<const unsigned> from, Pairs<unsigned> to, int count, int pass,
          const unsigned* totals, volatile unsigned* tile_words) {
  __shared__ unsigned warp_counts[warps][radix], tile[tile_size], digit_shift[radix];
  const int digit = threadIdx.x;  // The first 256 threads each look after one digit.
  const int tile_start = blockIdx.x * tile_size, tile_count = min(tile_size, count - tile_start);
  const int first = warp_index() * warp_size * keys_per_thread + lane_index();

  // Load and rank. Filler after the last key is the largest there is, so it stays at the end.
  unsigned keys[keys_per_thread], values[keys_per_thread], places[keys_per_thread];
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    const int i = first + k * warp_size;
    keys[k] = i < tile_count ? from.keys[tile_start + i] : ~0U;
  }
  unsigned* own_counts = warp_counts[warp_index()];
  for (int i = lane_index(); i < radix; i += warp_size) own_counts[i] = 0;
  __syncwarp();
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    places[k] = rank_in_warp(digit_of(keys[k], pass), own_counts);
  }
  __syncthreads();  // Every warp has counted.

  // Turn the warps' counts into places in the tile, and tell later tiles the totals.
  unsigned digit_count = 0;
  if (digit < radix) {
    for (int warp = 0; warp < warps; ++warp) digit_count += warp_counts[warp][digit];
    if (blockIdx.x > 0) tile_words[blockIdx.x * radix + digit] = own_count | digit_count;
  }
  const unsigned digit_start = block_exclusive_sum(digit_count);
  unsigned destination = 0;
  if (blockIdx.x == 0) destination = block_exclusive_sum(digit < radix ? totals[digit] : 0);
  if (digit < radix) {
    if (blockIdx.x == 0) tile_words[digit] = running_count | (destination + digit_count);
    unsigned place = digit_start;
    for (int warp = 0; warp < warps; ++warp) {
      const unsigned warp_count = warp_counts[warp][digit];
      warp_counts[warp][digit] = place;
      place += warp_count;
    }
  }
  __syncthreads();  // The places are ready.

#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    places[k] += own_counts[digit_of(keys[k], pass)];
    tile[places[k]] = keys[k];
    const int i = first + k * warp_size;
    if (i < tile_count) values[k] = from.values[tile_start + i];
  }
  if (digit < radix) {
    if (blockIdx.x > 0) destination = look_back(tile_words + digit, digit_count);
    digit_shift[digit] = destination - digit_start;
  }
  __syncthreads();  // The tile holds the keys in order.

  unsigned targets[keys_per_thread];
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    const int i = k * threads + threadIdx.x;
    targets[k] = digit_shift[digit_of(tile[i], pass)] + i;
    if (i < tile_count) to.keys[targets[k]] = tile[i];
  }
  __syncthreads();  // The keys have left, and the values can take the same path.
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) tile[places[k]] = values[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    const int i = k * threads + threadIdx.x;
    if (i < tile_count) to.values[targets[k]] = tile[i];
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const PassBuffers buffers(job, setup);
  const int tiles = divide_up(job.count, tile_size);
  const int counting_blocks = min(divide_up(job.count, 4096), resident_blocks(count_digits, 1024));
  // The digits' totals, then each pass's tile words.
  const Span<unsigned> words = setup.scratch<unsigned>(passes * radix * (1 + tiles));
  return setup.launch([=](Run& run) {
    run.zero(words);
    count_digits<<<counting_blocks, 1024, 0, run.stream>>>({job.input.keys, job.count}, words.data);
    for (int pass = 0; pass < passes; ++pass) {
      sweep<<<tiles, threads, 0, run.stream>>>(buffers.from(pass), buffers.to(pass), job.count,
                                               pass, &words[pass * radix],
                                               &words[(passes + pass * tiles) * radix]);
    }
  });
}

const Registration registration{
    prepare, {.idea = "A byte a pass, one sweep each", .block_sizes = only_block_size(threads)}};

}  // namespace
}  // namespace warplens::sort
