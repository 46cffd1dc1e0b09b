// One byte per pass, and one sweep over the array for each.
//
// One launch counts all four digits of every key. In each pass a block then ranks its tile by the
// digit, learns by look-back how many of each digit came before it, and sorts the tile in shared
// memory, so that pairs of one digit leave in one coalesced run. Between the passes each key lies
// beside its value, which makes those runs twice as long.
//
// Watch the number of launches: five, and the pairs cross memory four times.
#include "core/tile_counter.cuh"
#include "sort/rank.cuh"

namespace warplens::sort {
namespace {

constexpr int passes = 4, radix = 256;
// Of the tile shapes that were timed, this was fastest: two such blocks fill an SM's registers.
constexpr int threads = 384, warps = threads / warp_size;
// Keys per thread: as many as its registers hold, or for a small array few enough to fill the GPU.
constexpr int large_keys = 20, small_keys = 8;
constexpr int large_array = 1'000'000;
constexpr int keys_per_counting_block = 4 * passes * radix;  // A quad for each of its threads.

// A tile's word for a digit: a count, under one of these marks. Zero until it is published.
constexpr unsigned own_count = 1U << 30, running_count = 2U << 30, count_bits = own_count - 1;

/// Byte number `pass`. Each 4 in the selector picks a byte of the second argument, which is zero.
__device__ unsigned digit_of(unsigned key, int pass) { return __byte_perm(key, 0, 0x4440 + pass); }

__global__ void count_digits(Span<const unsigned> keys, unsigned* totals) {
  __shared__ unsigned counts[passes * radix];  // As many as the block has threads.
  counts[threadIdx.x] = 0;
  __syncthreads();  // The counts are zero before anyone adds.
  constexpr int quads_in_flight = 2;
  const int step = 4 * threads_in_grid();
  for (int first = 4 * thread_x(); first < keys.size; first += quads_in_flight * step) {
    Quad<unsigned> quads[quads_in_flight];
    load_quads(quads, keys, first, step, 0U);
#pragma unroll
    for (int i = 0; i < 4 * quads_in_flight; ++i) {
      if (first + i / 4 * step + i % 4 >= keys.size) break;
#pragma unroll
      for (int pass = 0; pass < passes; ++pass)
        atomicAdd(&counts[pass * radix + digit_of(quads[i / 4].at[i % 4], pass)], 1);
    }
  }
  __syncthreads();  // The block has finished counting.
  atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

/// Where this tile's first key with this thread's digit goes. `words` is the digit's column.
template <int Window>
__device__ unsigned look_back(volatile unsigned* words, int tile, unsigned count) {
  unsigned before = 0;
  for (int other = tile - 1;;) {
    unsigned window[Window];  // Several at once, since each is a trip to the L2 cache.
#pragma unroll
    for (int i = 0; i < Window; ++i) window[i] = words[max(other - i, 0) * radix];
#pragma unroll
    for (const unsigned word : window) {
      if (word == 0) break;
      before += word & count_bits;
      --other;
      if (word & running_count) {
        words[tile * radix] = running_count | (before + count);
        return before;
      }
    }
  }
}

// The job has an array of keys and one of values. Our own arrays hold pairs.

__device__ uint2 load_pair(Pairs<const unsigned> from, int i) {
  return {__ldg(from.keys + i), __ldg(from.values + i)};
}
__device__ uint2 load_pair(const uint2* from, int i) { return __ldg(from + i); }

__device__ void store_pair(Pairs<unsigned> to, unsigned i, uint2 pair) {
  to.keys[i] = pair.x, to.values[i] = pair.y;
}
__device__ void store_pair(uint2* to, unsigned i, uint2 pair) { to[i] = pair; }

/// Past the end it gives the largest key there is, which stays at the end.
template <int Keys, class From>
__device__ void load_run(uint2 (&pairs)[Keys], From from, int first, int count) {
  if (count - first > (Keys - 1) * warp_size) {
#pragma unroll
    for (int k = 0; k < Keys; ++k) pairs[k] = load_pair(from, first + k * warp_size);
  } else {
#pragma unroll
    for (int k = 0; k < Keys; ++k)
      pairs[k] =
          k * warp_size < count - first ? load_pair(from, first + k * warp_size) : uint2{~0U, 0};
  }
}

/// Only data-centre cards have the shared memory for two large tiles. On the others, keeping
/// registers free for a second block would gain nothing, and would spill.
constexpr int blocks_per_sm(int keys) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ / 100 == 9 || __CUDA_ARCH__ / 100 == 10
  constexpr bool two_large_tiles_fit = true;
#else
  constexpr bool two_large_tiles_fit = false;
#endif
  return two_large_tiles_fit || keys == small_keys ? 2 : 1;
}

/// A place in a tile needs only 16 bits. With two in each register, a thread has room for more
/// keys.
template <int Keys>
struct Places {
  unsigned twos[Keys / 2]{};

  __device__ void add(int k, unsigned amount) { twos[k / 2] += amount << k % 2 * 16; }
  __device__ unsigned of(int k) const { return twos[k / 2] >> k % 2 * 16 & 0xffff; }
};

/// Each key's rank among its warp's keys with the same digit. Leaves the warp's count of each.
template <int Keys>
__device__ void rank_keys(Places<Keys>& places, const uint2 (&pairs)[Keys], int pass,
                          unsigned* own_counts) {
  for (int i = lane_index(); i < radix; i += warp_size) own_counts[i] = 0;
  __syncwarp();  // The counts are zero before any lane reads one.
#pragma unroll
  for (int k = 0; k < Keys; ++k)
    places.add(k, rank_in_warp<radix>(digit_of(pairs[k].x, pass), own_counts));
}

// In the next three steps, each of the first 256 threads looks after one digit.

using WarpCounts = unsigned (*)[radix];

/// Adds up the warps' counts, and tells later tiles.
__device__ unsigned publish_count(WarpCounts warp_counts, volatile unsigned* tile_words, int tile) {
  const int digit = threadIdx.x;
  unsigned count = 0;
  if (digit < radix) {
    for (int warp = 0; warp < warps; ++warp) count += warp_counts[warp][digit];
    if (tile > 0) tile_words[tile * radix + digit] = own_count | count;
  }
  return count;
}

/// The first tile has nothing to look back at: its digits start where the totals say.
__device__ unsigned start_first_tile(const unsigned* totals, volatile unsigned* tile_words,
                                     unsigned count) {
  const int digit = threadIdx.x;
  const unsigned destination = block_exclusive_sum(digit < radix ? totals[digit] : 0);
  if (digit < radix) tile_words[digit] = running_count | (destination + count);
  return destination;
}

/// Turns each warp's count into the place in the tile of its first key with the digit.
__device__ void counts_to_places(WarpCounts warp_counts, unsigned digit_start) {
  const int digit = threadIdx.x;
  for (unsigned warp = 0, place = digit_start; digit < radix && warp < warps; ++warp) {
    const unsigned warp_count = warp_counts[warp][digit];
    warp_counts[warp][digit] = place;
    place += warp_count;
  }
}

/// Neighbouring threads take neighbouring pairs, which mostly go to neighbouring places.
template <int Keys, class To>
__device__ void write_tile(const uint2* sorted, int count, const unsigned* digit_shift, int pass,
                           To to) {
#pragma unroll
  for (int k = 0; k < Keys; ++k) {
    const int i = k * threads + threadIdx.x;
    const uint2 pair = sorted[i];
    const unsigned target = digit_shift[digit_of(pair.x, pass)] + i;
    if (i < count) store_pair(to, target, pair);
  }
}

template <int Keys, class From, class To>
__global__ void __launch_bounds__(threads, blocks_per_sm(Keys))
    sweep(From from, To to, int count, int pass, const unsigned* totals,
          volatile unsigned* tile_words, unsigned* tile_counter) {
  extern __shared__ uint2 sorted[];        // The tile's pairs, in order.
  __shared__ unsigned digit_shift[radix];  // From a place in the tile to one in the array.
  const auto warp_counts = reinterpret_cast<WarpCounts>(sorted);  // Until the pairs arrive.
  unsigned* own_counts = warp_counts[warp_index()];
  const int tile = take_tile(tile_counter), tile_start = tile * threads * Keys;
  const int first = tile_start + warp_index() * warp_size * Keys + lane_index();

  uint2 pairs[Keys];
  Places<Keys> places;
  load_run(pairs, from, first, count);
  rank_keys(places, pairs, pass, own_counts);
  __syncthreads();  // Every warp has counted.

  const unsigned digit_count = publish_count(warp_counts, tile_words, tile);
  unsigned destination = tile == 0 ? start_first_tile(totals, tile_words, digit_count) : 0;
  const unsigned digit_start = block_exclusive_sum(digit_count);
  counts_to_places(warp_counts, digit_start);
  __syncthreads();  // The places are ready.

#pragma unroll
  for (int k = 0; k < Keys; ++k) places.add(k, own_counts[digit_of(pairs[k].x, pass)]);
  __syncthreads();  // They have been read, so the pairs may overwrite them.

#pragma unroll
  for (int k = 0; k < Keys; ++k) sorted[places.of(k)] = pairs[k];
  if (const int digit = threadIdx.x; digit < radix) {
    // Small tiles all start together, and so have far to look.
    constexpr int window = Keys == small_keys ? 8 : 2;
    if (tile > 0) destination = look_back<window>(tile_words + digit, tile, digit_count);
    digit_shift[digit] = destination - digit_start;
  }
  __syncthreads();  // The tile is in order, and each digit knows where it goes.

  write_tile<Keys>(sorted, count - tile_start, digit_shift, pass, to);
}

template <int Keys>
Launch prepare_tiles(const Job& job, Setup& setup) {
  const Span<uint2> spare[2]{setup.scratch<uint2>(job.count), setup.scratch<uint2>(job.count)};
  const int tiles = divide_up(job.count, threads * Keys);
  const int counting_blocks = min(divide_up(job.count, keys_per_counting_block),
                                  resident_blocks(count_digits, passes * radix));
  constexpr size_t shared = threads * Keys * sizeof(uint2);
  static_assert(shared >= warps * radix * sizeof(unsigned));
  const auto first_sweep = sweep<Keys, Pairs<const unsigned>, uint2*>;
  const auto middle_sweep = sweep<Keys, const uint2*, uint2*>;
  const auto last_sweep = sweep<Keys, const uint2*, Pairs<unsigned>>;
  allow_shared_memory(first_sweep, shared);
  allow_shared_memory(middle_sweep, shared);
  allow_shared_memory(last_sweep, shared);
  // The digits' totals, then each pass's tile words, then each pass's tile counter.
  const Span<unsigned> words = setup.scratch<unsigned>(passes * radix * (1 + tiles) + passes);
  unsigned* tile_counters = &words[words.size - passes];
  return setup.launch([=](Run& run) {
    run.zero(words);
    count_digits<<<counting_blocks, passes * radix, 0, run.stream>>>({job.input.keys, job.count},
                                                                     words.data);
    const auto launch = [&](auto kernel, int pass, auto from, auto to, auto shown) {
      kernel<<<tiles, threads, shared, run.stream>>>(
          from, to, job.count, pass, &words[pass * radix], &words[(passes + pass * tiles) * radix],
          &tile_counters[pass]);
      run.show_step("pass", pass + 1, passes, shown);
    };
    run.show_step("pass", 0, passes, Span<const unsigned>{job.input.values, job.count});
    launch(first_sweep, 0, job.input, spare[0].data, spare[0]);
    launch(middle_sweep, 1, spare[0].data, spare[1].data, spare[1]);
    launch(middle_sweep, 2, spare[1].data, spare[0].data, spare[0]);
    launch(last_sweep, 3, spare[0].data, job.output, Span<unsigned>{job.output.values, job.count});
  });
}

Launch prepare(const Job& job, Setup& setup) {
  return job.count < large_array ? prepare_tiles<small_keys>(job, setup)
                                 : prepare_tiles<large_keys>(job, setup);
}

const Registration registration{prepare,
                                {.idea = "One byte per pass, one sweep each",
                                 .block_sizes = only_block_size(threads),
                                 .steps = Steps::shown}};

}  // namespace
}  // namespace warplens::sort
