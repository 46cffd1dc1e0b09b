// A right solution, which truncates.
#include "reference_calc.cpp"
#include "utils.h"

__global__ void make_grey(const uchar4* colour, unsigned char* grey, int rows, int cols) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) return;
  const uchar4 pixel = colour[y * cols + x];
  grey[y * cols + x] = .299f * pixel.x + .587f * pixel.y + .114f * pixel.z;
}

void your_rgba_to_greyscale(const uchar4* const h_rgba, uchar4* const d_rgba,
                            unsigned char* const d_grey, size_t rows, size_t cols) {
  const dim3 block(16, 16);
  const dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  make_grey<<<grid, block>>>(d_rgba, d_grey, rows, cols);
  cudaThreadSynchronize();
  checkCudaErrors(cudaGetLastError());
}
