// Views of memory that someone else owns. They are passed to kernels by value.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace warplens {

/// `size` values in a row. Those that a version is handed start on a 16-byte boundary.
template <class T>
struct Span {
  T* data = nullptr;
  int size = 0;

  __host__ __device__ T& operator[](int index) const { return data[index]; }
  __host__ __device__ T* begin() const { return data; }
  __host__ __device__ T* end() const { return data + size; }
  __host__ __device__ size_t bytes() const { return sizeof(T) * size; }
  __host__ __device__ Span<const T> read_only() const { return {data, size}; }
};

template <class T>
__host__ __device__ constexpr T clamp_to(T value, T lowest, T highest) {
  const T raised = value > lowest ? value : lowest;  // Also turns NaN into `lowest`.
  return raised < highest ? raised : highest;
}

/// A picture. Each row starts on a 16-byte boundary and is padded up to the next one. The padding
/// may be read and overwritten, so an odd width needs no narrow loads at the end of a row.
template <class Pixel>
struct ImageView {
  Pixel* data = nullptr;
  int width = 0;
  int height = 0;
  size_t stride = 0;  ///< Pixels from one row to the next.

  __host__ __device__ Pixel* row(int y) const { return data + y * stride; }
  __host__ __device__ Pixel& at(int x, int y) const { return row(y)[x]; }
  /// The nearest pixel inside the image: edge pixels repeat for ever.
  __host__ __device__ Pixel& clamped(int x, int y) const {
    return at(clamp_to(x, 0, width - 1), clamp_to(y, 0, height - 1));
  }
  __host__ __device__ bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
  __host__ __device__ int pixel_count() const { return width * height; }
  __host__ __device__ int pitch_bytes() const { return static_cast<int>(stride * sizeof(Pixel)); }
  __host__ __device__ ImageView<const Pixel> read_only() const {
    return {data, width, height, stride};
  }
  /// The same memory as another type of the same size.
  template <class Other>
  __host__ __device__ ImageView<Other> as() const {
    static_assert(sizeof(Other) == sizeof(Pixel));
    return {reinterpret_cast<Other*>(data), width, height, stride};
  }
};

/// How many groups of `group` it takes to hold `count`.
__host__ __device__ constexpr int divide_up(int count, int group) {
  return (count + group - 1) / group;
}

__host__ __device__ constexpr int round_up(int count, int multiple) {
  return divide_up(count, multiple) * multiple;
}

/// The nearest byte to `value`, saturating.
__host__ __device__ inline uint8_t to_byte(float value) {
  return static_cast<uint8_t>(clamp_to(value + 0.5F, 0.0F, 255.0F));
}

}  // namespace warplens
