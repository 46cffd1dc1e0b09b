// 16-byte loads.
//
// A thread now loads four pixels at a time, and issues several such loads before it uses the
// first. More bytes in flight hide the latency of memory, and there are far fewer blocks to start.
//
// Watch GB/s: it should now be about the copy rate, which no kernel can beat by much.
#include "grey/grey.hpp"

namespace warplens::grey {
namespace {

constexpr int pixels_per_quad = sizeof(uint4) / sizeof(uchar4);
constexpr int quads_per_thread = 2;

/// dp2a multiplies two bytes by two 16-bit weights and adds both to a sum, in one instruction. The
/// weights are in 65,536ths, so the grey level is the upper 16 bits of the sum.
__device__ uint8_t grey_of_word(unsigned pixel) {
  const unsigned red_and_green = __dp2a_lo(red_weight | green_weight << 16, pixel, one_half);
  return __dp2a_hi(blue_weight, pixel, red_and_green) >> 16;
}

__device__ uchar4 grey_of_quad(uint4 quad) {
  return make_uchar4(grey_of_word(quad.x), grey_of_word(quad.y), grey_of_word(quad.z),
                     grey_of_word(quad.w));
}

/// The first pixel of this thread's quad number i. Neighbouring threads take neighbouring quads.
__device__ int2 start_of_quad(int i, int width) {
  const unsigned quads_per_row = divide_up(width, pixels_per_quad);
  const unsigned index = blockIdx.x * blockDim.x * quads_per_thread + threadIdx.x + i * blockDim.x;
  return make_int2(index % quads_per_row * pixels_per_quad, index / quads_per_row);
}

__global__ void grey_wide(ImageView<const uchar4> input, ImageView<uint8_t> output) {
  uint4 quads[quads_per_thread];
#pragma unroll
  for (int i = 0; i < quads_per_thread; ++i) {
    const auto [x, y] = start_of_quad(i, input.width);
    // __ldcs tells the caches that these bytes will not be needed again.
    if (y < input.height) quads[i] = __ldcs(reinterpret_cast<const uint4*>(&input.at(x, y)));
  }
#pragma unroll
  for (int i = 0; i < quads_per_thread; ++i) {
    const auto [x, y] = start_of_quad(i, input.width);
    if (y >= input.height) return;
    reinterpret_cast<uchar4&>(output.at(x, y)) = grey_of_quad(quads[i]);
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const int quads = divide_up(job.input.width, pixels_per_quad) * job.input.height;
  const int blocks = divide_up(quads, threads * quads_per_thread);
  return setup.launch(
      [=](Run& run) { grey_wide<<<blocks, threads, 0, run.stream>>>(job.input, job.output); });
}

const Registration registration{
    prepare, {.idea = "16-byte loads, several in flight", .block_sizes = any_block_size}};

}  // namespace
}  // namespace warplens::grey
