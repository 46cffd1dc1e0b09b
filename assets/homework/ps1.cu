// Set 1: turn a picture grey. ps1.md has the task.
#include "utils.h"

__global__ void make_grey(const uchar4* colour, unsigned char* grey, int rows, int cols) {
  // Work out this thread's pixel, and write its grey level if it lies in the picture.
}

void your_rgba_to_greyscale(const uchar4* h_rgba, uchar4* d_rgba, unsigned char* d_grey,
                            size_t rows, size_t cols) {
  // One thread is not enough. Choose a block, and a grid that covers the picture.
  make_grey<<<1, 1>>>(d_rgba, d_grey, rows, cols);
  checkCudaErrors(cudaGetLastError());
}
