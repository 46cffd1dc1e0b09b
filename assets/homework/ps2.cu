// Set 2: blur a picture. ps2.md has the task.
#include "utils.h"

// Called first, once for each picture.
void allocateMemoryAndCopyToGPU(size_t rows, size_t cols, const float* h_filter,
                                size_t filterWidth) {
  // Bring the filter to the GPU, and allocate whatever else you need there.
}

void your_gaussian_blur(const uchar4* h_in, uchar4* d_in, uchar4* d_out, size_t rows, size_t cols,
                        unsigned char* d_red, unsigned char* d_green, unsigned char* d_blue,
                        int filterWidth) {
  // Launch your kernels here.
}

// Called last.
void cleanup() {
  // Free what you allocated.
}
