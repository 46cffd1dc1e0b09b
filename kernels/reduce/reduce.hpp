// Reduce: many values become one. Here, the minimum and the maximum together.
#pragma once

#include <cmath>

#include "core/version.hpp"

namespace warplens::reduce {

struct alignas(8) Range {
  float lowest;
  float highest;
};

struct Job {
  static constexpr const char* operation = "reduce";
  Span<const float> values;  ///< A NaN takes no part.
  Range* range = nullptr;
};

/// The range of no values: merging it changes nothing.
__host__ __device__ constexpr Range empty_range() { return {INFINITY, -INFINITY}; }

/// `a` widened to hold `b`. A NaN in `b` is passed over.
__host__ __device__ inline Range merge(Range a, Range b) {
#ifdef __CUDA_ARCH__
  return {fminf(a.lowest, b.lowest), fmaxf(a.highest, b.highest)};
#else
  return {b.lowest < a.lowest ? b.lowest : a.lowest, b.highest > a.highest ? b.highest : a.highest};
#endif
}

__host__ __device__ inline Range merge(Range range, float value) {
  return merge(range, Range{value, value});
}

}  // namespace warplens::reduce
