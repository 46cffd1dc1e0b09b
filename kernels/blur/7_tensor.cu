// Both passes as matrix products, on tensor cores.
//
// Blurring 16 pixels is multiplying by a banded matrix of weights. A warp walks down a strip 16
// pixels wide: one product blurs across, and its result is already laid out as the next product,
// which blurs down, wants it. Nothing but the picture itself leaves the registers.
//
// Watch GB/s as the radius grows: the multiply-adds are now nearly free.
#include <cuda_fp16.h>

#include "blur/blur.hpp"
#include "core/bytes.cuh"
#include "core/tensor_cores.cuh"

namespace warplens::blur {
namespace {

constexpr int side = 16;        // Of a tile.
constexpr int tiles_ahead = 2;  // How far the prefetch runs in front.
constexpr int most_threads = 256;
constexpr int most_bands = 2 * max_radius / side + 1;

// A byte in the low bits of a half is the denormal byte * 2^-24, so pixels need no conversion if
// each pass's weights carry 2^12.
constexpr float weight_scale = 4096;

// A sum that starts from 2^15 + 1/2 ends with its rounded value in byte 1 of the float.
constexpr float rounding_start = 32768.5F;

/// The pixel, or the row, that a matrix index from 0 to 15 stands for. This order gives each lane
/// four neighbouring pixels, to load and to store in one access.
__host__ __device__ int place_of(int index) {
  return index % 8 / 2 * 4 + index / 8 * 2 + index % 2;
}

/// A tile blurred across, as halves: [channel][half of its columns].
struct Across {
  uint2 parts[4][2];
};

/// Channels First and First + 1 of four pixels, each as a matrix operand: a byte per half.
template <int First>
__device__ void split_channels(uint4 pixels, uint2& even, uint2& odd) {
  const unsigned left = pick_bytes<First, First + 1, First + 4, First + 5>(pixels.x, pixels.y);
  const unsigned right = pick_bytes<First, First + 1, First + 4, First + 5>(pixels.z, pixels.w);
  constexpr unsigned even_bytes = 0x00ff00ff;
  even = {left & even_bytes, right & even_bytes};
  odd = {pick_bytes<1, 4, 3, 4>(left, 0), pick_bytes<1, 4, 3, 4>(right, 0)};
}

__device__ unsigned two_halves(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return reinterpret_cast<const unsigned&>(pair);
}

/// Blurs one row for each group of four lanes: half of a tile.
template <int Bands>
__device__ void blur_across(const uint4 (&pixels)[Bands], const uint4 (&weights)[Bands],
                            unsigned (&halves)[4][2]) {
  float sums[4][4]{};
#pragma unroll
  for (int band = 0; band < Bands; ++band) {
    uint2 channels[4];
    split_channels<0>(pixels[band], channels[0], channels[1]);
    split_channels<2>(pixels[band], channels[2], channels[3]);
#pragma unroll
    for (int c = 0; c < 4; ++c) multiply_halves(sums[c], weights[band], channels[c]);
  }
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    halves[c][0] = two_halves(sums[c][0], sums[c][1]);
    halves[c][1] = two_halves(sums[c][2], sums[c][3]);
  }
}

/// Not inlined, so that the few strips at the edges do not cost all the others registers.
__device__ __noinline__ uint4 load_clamped(const unsigned* row, int x, int width) {
  const auto at = [&](int i) { return __ldg(row + clamp_to(x + i, 0, width - 1)); };
  return {at(0), at(1), at(2), at(3)};
}

/// Four pixels from each band of row y, and of row y + 2 if there are two.
template <int Rows, int Bands>
__device__ void load_rows(uint4 (&pixels)[Rows][Bands], ImageView<const unsigned> input, int x,
                          int y, bool inside) {
  const unsigned* rows[2] = {&input.clamped(0, y), &input.clamped(0, y + 2)};
  if (inside) {
#pragma unroll
    for (int i = 0; i < Rows * Bands; ++i)
      pixels[i % Rows][i / Rows] =
          __ldg(reinterpret_cast<const uint4*>(rows[i % Rows] + x + i / Rows * side));
  } else {
#pragma unroll
    for (int i = 0; i < Rows * Bands; ++i)
      pixels[i % Rows][i / Rows] = load_clamped(rows[i % Rows], x + i / Rows * side, input.width);
  }
}

/// Gives four pixels in each of this lane's two rows.
template <int Bands>
__device__ void blur_down(const Across (&window)[Bands], const uint4 (&weights)[Bands],
                          unsigned (&pixels)[2][4]) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    float sums[4][4];
#pragma unroll
    for (int c = 0; c < 4; ++c) {
      sums[c][0] = sums[c][1] = sums[c][2] = sums[c][3] = rounding_start;
#pragma unroll
      for (int band = 0; band < Bands; ++band)
        multiply_halves(sums[c], weights[band], window[band].parts[c][half]);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const auto bits = [&](int c) { return __float_as_uint(sums[c][i]); };
      pixels[i / 2][2 * half + i % 2] = gather_byte(1, bits(0), bits(1), bits(2), bits(3));
    }
  }
}

/// Asks for a tile, with two lanes per row, since a row of 16 pixels is two sectors.
__device__ void prefetch_tile(ImageView<const unsigned> input, int left, int top) {
  prefetch(&input.clamped(left + lane_index() % 2 * (side / 2), top + lane_index() / 2));
}

/// Drops the oldest tile of the window, and appends the one that was just blurred across.
template <int Bands>
__device__ void slide_window(Across (&window)[Bands], const unsigned (&halves)[2][4][2]) {
#pragma unroll
  for (int band = 0; band < Bands - 1; ++band) window[band] = window[band + 1];
#pragma unroll
  for (int c = 0; c < 4; ++c) {
#pragma unroll
    for (int half = 0; half < 2; ++half)
      window[Bands - 1].parts[c][half] = {halves[0][c][half], halves[1][c][half]};
  }
}

/// Four pixels of row y, and four of row y + 2.
__device__ void store_rows(unsigned (&pixels)[2][4], ImageView<unsigned> output, int x, int y) {
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (!output.contains(x, y + 2 * i)) continue;
    __stcs(reinterpret_cast<uint4*>(&output.at(x, y + 2 * i)), reinterpret_cast<uint4&>(pixels[i]));
  }
}

/// The largest radius that this many tiles in a line can hold.
__host__ __device__ constexpr int reach_of(int bands) { return side / 2 * (bands - 1); }

template <int Bands>
__global__ void __launch_bounds__(most_threads)
    blur_tensor(ImageView<const unsigned> input, ImageView<unsigned> output, const uint4* matrices,
                int strip_height) {
  constexpr int reach = reach_of(Bands);
  // The shuffle tells the compiler that the lanes agree, so that they can share a register for it.
  const int strip = __shfl_sync(whole_warp, thread_x() / warp_size, 0);
  const int strips_across = divide_up(input.width, side);
  const int left = strip % strips_across * side, top = strip / strips_across * strip_height;
  const int bottom = min(top + strip_height, input.height);
  if (top >= bottom) return;
  // Four lanes share a row of the tile, and also the row that is two further down.
  const int x = left + 4 * (lane_index() % 4), row = place_of(lane_index() / 4);
  const bool inside = left >= reach && left + side + reach <= input.width;

  uint4 weights[Bands];
#pragma unroll
  for (int band = 0; band < Bands; ++band)
    weights[band] = matrices[band * warp_size + lane_index()];

  Across window[Bands]{};
  for (int y = top - reach; y - reach < bottom; y += side) {
    // The widest stencil has registers for only one row of pixels at a time.
    constexpr int together = Bands < most_bands ? 2 : 1;
    uint4 loaded[together][Bands];
    load_rows(loaded, input, x - reach, y + row, inside);
    const int ahead = y + tiles_ahead * side;
    if (ahead - reach < bottom) prefetch_tile(input, left, ahead);

    unsigned halves[2][4][2];
    blur_across(loaded[0], weights, halves[0]);
    if (together == 1) load_rows(loaded, input, x - reach, y + row + 2, inside);
    blur_across(loaded[together - 1], weights, halves[1]);
    slide_window(window, halves);
    if (y - reach < top) continue;  // The window is not yet full.

    alignas(uint4) unsigned pixels[2][4];
    blur_down(window, weights, pixels);
    store_rows(pixels, output, x, y - reach + row);
  }
}

/// Each lane's part of the banded matrix, which is operand A in core/tensor_cores.cuh.
const uint4* make_matrices(const Job& job, int bands, Setup& setup) {
  constexpr int per_lane = sizeof(uint4) / sizeof(__half);
  const Span<__half> halves = setup.host_scratch<__half>(bands * warp_size * per_lane);
  for (int i = 0; i < halves.size; ++i) {
    const int band = i / per_lane / warp_size, lane = i / per_lane % warp_size;
    const int word = i % per_lane / 2;
    const int row = lane / 4 + word % 2 * (side / 2);
    const int column = lane % 4 * 2 + word / 2 * (side / 2) + i % 2;
    const int tap = job.radius + band * side + place_of(column) - reach_of(bands) - place_of(row);
    if (tap >= 0 && tap < job.weights.size)
      halves[i] = __float2half(weight_scale * job.weights[tap]);
  }
  return reinterpret_cast<const uint4*>(setup.upload(halves.read_only()).data);
}

template <int Bands>
Launch prepare_bands(const Job& job, Setup& setup) {
  const uint4* matrices = make_matrices(job, Bands, setup);
  const int threads = setup.block_size(), warps = threads / warp_size;
  // Tall strips waste least on their halo, but there must be enough to keep every warp busy. At
  // this height the halo adds at most a quarter to the work.
  constexpr int tallest = 8 * reach_of(Bands);
  const int across = divide_up(job.input.width, side);
  const int at_once = resident_blocks(blur_tensor<Bands>, threads) * warps;
  const int waves = divide_up(across * divide_up(job.input.height, tallest), at_once);
  const int height = round_up(divide_up(job.input.height, max(waves * at_once / across, 1)), side);
  const int blocks = divide_up(across * divide_up(job.input.height, height), warps);
  return setup.launch([=](Run& run) {
    blur_tensor<Bands><<<blocks, threads, 0, run.stream>>>(
        job.input.as<const unsigned>(), job.output.as<unsigned>(), matrices, height);
  });
}

Launch prepare(const Job& job, Setup& setup) {
  decline_without_tensor_cores();
  if (job.radius <= reach_of(2)) return prepare_bands<2>(job, setup);
  if (job.radius <= reach_of(3)) return prepare_bands<3>(job, setup);
  if (job.radius <= reach_of(5)) return prepare_bands<5>(job, setup);
  if (job.radius <= reach_of(7)) return prepare_bands<7>(job, setup);
  return prepare_bands<most_bands>(job, setup);
}

const Registration registration{prepare,
                                {.idea = "Matrix products on tensor cores",
                                 .block_sizes = whole_warps(128, most_threads),
                                 .tensor_cores = true}};

}  // namespace
}  // namespace warplens::blur
