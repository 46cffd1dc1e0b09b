// A right solution, with the filter in shared memory.
#include "timer.h"
#include "utils.h"

float* d_filter;

__global__ void blur(const uchar4* in, uchar4* out, int rows, int cols, const float* filter,
                     int width) {
  extern __shared__ float weights[];
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  for (int i = threadIdx.y * 16 + threadIdx.x; i < width * width; i += 256) weights[i] = filter[i];
  __syncthreads();
  if (x >= cols || y >= rows) return;
  float red = 0, green = 0, blue = 0;
  for (int i = 0; i < width * width; ++i) {
    const int u = min(max(x + i % width - width / 2, 0), cols - 1);
    const int v = min(max(y + i / width - width / 2, 0), rows - 1);
    const uchar4 pixel = in[v * cols + u];
    red += weights[i] * pixel.x;
    green += weights[i] * pixel.y;
    blue += weights[i] * pixel.z;
  }
  out[y * cols + x] = make_uchar4(red, green, blue, 0);
}

void allocateMemoryAndCopyToGPU(const size_t, const size_t, const float* const h_filter,
                                const size_t width) {
  checkCudaErrors(cudaMalloc(&d_filter, sizeof(float) * width * width));
  checkCudaErrors(
      cudaMemcpy(d_filter, h_filter, sizeof(float) * width * width, cudaMemcpyHostToDevice));
}

void your_gaussian_blur(const uchar4* const, uchar4* const d_in, uchar4* const d_out,
                        const size_t rows, const size_t cols, unsigned char*, unsigned char*,
                        unsigned char*, const int width) {
  GpuTimer timer;
  timer.Start();
  const dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  blur<<<grid, dim3(16, 16), sizeof(float) * width * width>>>(d_in, d_out, rows, cols, d_filter,
                                                              width);
  timer.Stop();
  printf("%f ms\n", timer.Elapsed());
}

void cleanup() { checkCudaErrors(cudaFree(d_filter)); }
