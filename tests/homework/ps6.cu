// A right solution, which sweeps a list of the interior pixels.
#include <vector>

#include "utils.h"

__global__ void sweep(const int* interior, const float* guide, int count, int cols,
                      const float* from, float* to) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= count) return;
  const int i = interior[k];
  const float around = from[i - 1] + from[i + 1] + from[i - cols] + from[i + cols];
  to[i] = fminf(fmaxf((around + guide[k]) / 4, 0), 255);
}

template <class T>
T* on_gpu(const std::vector<T>& values) {
  T* copy;
  checkCudaErrors(cudaMalloc(&copy, sizeof(T) * values.size()));
  checkCudaErrors(
      cudaMemcpy(copy, values.data(), sizeof(T) * values.size(), cudaMemcpyHostToDevice));
  return copy;
}

void your_blend(const uchar4* const h_source, const size_t rows, const size_t cols,
                const uchar4* const h_dest, uchar4* const h_blended) {
  const int pixels = rows * cols, width = cols;
  const auto level = [&](const uchar4* image, int i) -> float {
    return (&image[i % pixels].x)[i / pixels];
  };
  const auto masked = [&](int i) {
    return h_source[i].x + h_source[i].y + h_source[i].z < 3 * 255;
  };
  std::vector<float> field(3 * pixels), guide;
  std::vector<int> interior;
  for (int i = 0; i < 3 * pixels; ++i) {
    const int p = i % pixels, x = p % width;
    const bool inside = x > 0 && x < width - 1 && p >= width && p < pixels - width && masked(p) &&
                        masked(p - 1) && masked(p + 1) && masked(p - width) && masked(p + width);
    field[i] = level(inside ? h_source : h_dest, i);
    if (!inside) continue;
    interior.push_back(i);
    guide.push_back(4 * level(h_source, i) - level(h_source, i - 1) - level(h_source, i + 1) -
                    level(h_source, i - width) - level(h_source, i + width));
  }
  int* d_interior = on_gpu(interior);
  float *d_guide = on_gpu(guide), *from = on_gpu(field), *to = on_gpu(field);
  for (int i = 0; i < 800; ++i) {
    sweep<<<interior.size() / 256 + 1, 256>>>(d_interior, d_guide, interior.size(), width, from,
                                              to);
    std::swap(from, to);
  }
  checkCudaErrors(
      cudaMemcpy(field.data(), from, sizeof(float) * field.size(), cudaMemcpyDeviceToHost));
  std::copy_n(h_dest, pixels, h_blended);
  for (const int i : interior) (&h_blended[i % pixels].x)[i / pixels] = field[i];
  for (void* memory : {(void*)d_interior, (void*)d_guide, (void*)from, (void*)to})
    checkCudaErrors(cudaFree(memory));
}
