// Histogram: a scatter. Many values add to few counters, and so collide.
#pragma once

#include "reduce/reduce.hpp"

namespace warplens::histogram {

inline constexpr int max_bins = 4096;

struct Job {
  static constexpr const char* operation = "histogram";
  Span<const float> values;  ///< Within the range, or NaN, which is not counted.
  /// Where the values lie, since a reduction just before may have found it.
  const reduce::Range* range = nullptr;
  Span<unsigned> counts;
};

/// Equal bins over a range. Its top falls in the last bin, as does all of an empty range.
class Binning {
 public:
  __host__ __device__ Binning(reduce::Range range, int bins)
      : lowest_(range.lowest),
        bins_per_unit_(static_cast<float>(bins) / (range.highest - range.lowest)),
        last_bin_(static_cast<float>(bins - 1)) {}

  __host__ __device__ int bin_of(float value) const {
    const float position = (value - lowest_) * bins_per_unit_;
    return static_cast<int>(position < last_bin_ ? (position > 0 ? position : 0) : last_bin_);
  }

 private:
  float lowest_;
  float bins_per_unit_;
  float last_bin_;
};

__host__ __device__ inline bool is_counted(float value) { return !std::isnan(value); }

}  // namespace warplens::histogram
