#include "core/tensor_cores.cuh"
#include "grey/grey.hpp"
#include "studies/probes.hpp"

namespace warplens::studies {
namespace {

constexpr int threads = 256, rounds = 4096;
constexpr int chains = 8;  // Independent of one another, so that none waits for its last result.

__global__ void multiply_and_add(float* sink, float factor) {
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = threadIdx.x + i;
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) {
    for (float& value : values) value = fmaf(value, factor, 0.5F);
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum < 0) *sink = sum;  // It never is, but the compiler cannot know.
}

__global__ void multiply_matrices(int* sink, unsigned bytes) {
  int sums[chains][4];
  for (int i = 0; i < 4 * chains; ++i) sums[i / 4][i % 4] = i;
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) multiply_bytes(sum, {bytes, bytes, bytes, bytes}, {bytes, bytes});
  }
  int total = 0;
  for (const auto& sum : sums) total += sum[0] + sum[1] + sum[2] + sum[3];
  if (total < 0) *sink = total;
}

__global__ void striding_grey(Span<const uchar4> input, uint8_t* output) {
  for (int i = thread_x(); i < input.size; i += threads_in_grid())
    output[i] = grey::grey_of(input[i]);
}

__global__ void heavy_map(Span<uchar4> pixels) {
  if (thread_x() >= pixels.size) return;
  float4 pixel = to_floats(pixels[thread_x()]);
  for (int round = 0; round < 500; ++round) add_weighted(pixel, -0.001F, pixel);
  pixels[thread_x()] = to_bytes(pixel);
}

__global__ void do_nothing() {}

template <int Factor>
__global__ void unrolled_stencil(const float* input, Span<float> output) {
  if (thread_x() >= output.size) return;
  float sum = 0;
#pragma unroll Factor
  for (int tap = 0; tap < stencil_taps; ++tap) sum += (tap + 1) * input[thread_x() + tap];
  output[thread_x()] = sum;
}

__device__ float costly(float value) {
#pragma unroll 20
  for (int round = 0; round < costly_rounds; ++round) value = fmaf(value, value, -0.5F);
  return value;
}

__global__ void sparse_map(Span<const float> values, float threshold, float* results) {
  const int i = thread_x();
  if (i < values.size && values[i] > threshold) results[i] = costly(values[i]);
}

__global__ void dense_map(const float* values, Span<const unsigned> kept, float* results) {
  const int i = thread_x();
  if (i < kept.size) results[kept[i]] = costly(values[kept[i]]);
}

}  // namespace

double enqueue_float_arithmetic(cudaStream_t stream, float* sink) {
  const int blocks = 2 * resident_blocks(multiply_and_add, threads);
  multiply_and_add<<<blocks, threads, 0, stream>>>(sink, 0.5F);
  return 2.0 * blocks * threads * rounds * chains;
}

double enqueue_tensor_arithmetic(cudaStream_t stream, int* sink) {
  const int blocks = resident_blocks(multiply_matrices, threads);
  multiply_matrices<<<blocks, threads, 0, stream>>>(sink, 0x01010101);
  return 2.0 * blocks * (threads / warp_size) * rounds * chains * (16 * 8 * 32);
}

void enqueue_striding_grey(cudaStream_t stream, int blocks, Span<const uchar4> input,
                           uint8_t* output) {
  striding_grey<<<blocks, striding_threads, 0, stream>>>(input, output);
}

int resident_striding_blocks() { return resident_blocks(striding_grey, striding_threads); }

void enqueue_heavy_map(cudaStream_t stream, Span<uchar4> pixels) {
  heavy_map<<<divide_up(pixels.size, threads), threads, 0, stream>>>(pixels);
  check_cuda(cudaGetLastError());
}

cudaError_t try_empty_launch(cudaStream_t stream, int blocks, int block_size, size_t shared_bytes) {
  do_nothing<<<blocks, block_size, shared_bytes, stream>>>();
  return cudaGetLastError();
}

void enqueue_stencil(cudaStream_t stream, int unroll_factor, const float* input,
                     Span<float> output) {
  auto* kernel = unrolled_stencil<stencil_taps>;
  if (unroll_factor == 1) kernel = unrolled_stencil<1>;
  if (unroll_factor == 2) kernel = unrolled_stencil<2>;
  if (unroll_factor == 4) kernel = unrolled_stencil<4>;
  if (unroll_factor == 8) kernel = unrolled_stencil<8>;
  kernel<<<divide_up(output.size, threads), threads, 0, stream>>>(input, output);
}

void enqueue_sparse_map(cudaStream_t stream, Span<const float> values, float threshold,
                        float* results) {
  sparse_map<<<divide_up(values.size, threads), threads, 0, stream>>>(values, threshold, results);
}

void enqueue_dense_map(cudaStream_t stream, const float* values, Span<const unsigned> kept,
                       float* results) {
  dense_map<<<divide_up(kept.size, threads), threads, 0, stream>>>(values, kept, results);
}

}  // namespace warplens::studies
