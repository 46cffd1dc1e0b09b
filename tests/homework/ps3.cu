// A right solution, by hand.
#include "utils.h"

__global__ void find_range(const float* values, int count, float* range) {
  __shared__ float lows[256], highs[256];
  const int t = threadIdx.x;
  float low = FLT_MAX, high = -FLT_MAX;
  for (int i = t; i < count; i += 256) {
    low = fminf(low, values[i]);
    high = fmaxf(high, values[i]);
  }
  lows[t] = low;
  highs[t] = high;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) {
      lows[t] = fminf(lows[t], lows[t + half]);
      highs[t] = fmaxf(highs[t], highs[t + half]);
    }
    __syncthreads();  // A level is done.
  }
  if (t == 0) range[0] = lows[0], range[1] = highs[0];
}

__global__ void count_values(const float* values, int count, float low, float high,
                             unsigned* counts, int bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int bin = (values[i] - low) / (high - low) * bins;
  atomicAdd(&counts[min(bin, bins - 1)], 1);
}

__global__ void scan(const unsigned* counts, unsigned* cdf, int bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= bins) return;
  unsigned sum = 0;
  for (int k = 0; k < i; ++k) sum += counts[k];
  cdf[i] = sum;
}

void your_histogram_and_prefixsum(const float* const d_logLum, unsigned int* const d_cdf,
                                  float& low, float& high, const size_t rows, const size_t cols,
                                  const size_t bins) {
  const int count = rows * cols;
  float *d_range, range[2];
  unsigned* d_counts;
  checkCudaErrors(cudaMalloc(&d_range, sizeof range));
  checkCudaErrors(cudaMalloc(&d_counts, sizeof(unsigned) * bins));
  checkCudaErrors(cudaMemset(d_counts, 0, sizeof(unsigned) * bins));
  find_range<<<1, 256>>>(d_logLum, count, d_range);
  checkCudaErrors(cudaMemcpy(range, d_range, sizeof range, cudaMemcpyDeviceToHost));
  low = range[0];
  high = range[1];
  count_values<<<(count + 255) / 256, 256>>>(d_logLum, count, low, high, d_counts, bins);
  scan<<<(bins + 63) / 64, 64>>>(d_counts, d_cdf, bins);
  checkCudaErrors(cudaFree(d_range));
  checkCudaErrors(cudaFree(d_counts));
}
