// The method `auto`, which finds red eyes of any size.
//
// It builds a pyramid, and gives a version the pyramid's sheet to match and sort as it would a
// picture. It then confirms the best places, and repairs those that are eyes.
#pragma once

#include <functional>

#include "redeye/pyramid.hpp"
#include "redeye/redeye.hpp"

namespace warplens::redeye {

/// One entry of the output "eyes". Those after the last eye are all zero.
struct EyeRecord {
  float x, y, diameter;
  float is_fixed;  ///< 1, or 0 for an eye that the user chose to keep.
};

inline constexpr int most_eyes = 256;

/// How far from a pupil's middle the repair may change a pixel.
__host__ __device__ inline float repair_reach(float radius) { return 1.5F * radius + 0.5F; }

struct Search {
  ImageView<const uchar4> input;
  ImageView<uchar4> output;
  ImageView<float> scores;  ///< The size of the pyramid's sheet.
  Span<EyeRecord> eyes;
  Span<const int2> fix;   ///< On the host: places to repair although no eye was found there,
  Span<const int2> keep;  ///< and places to leave alone.
};

/// `job` has only its template, and `prepare_match` is called with the rest filled in.
Launch prepare_search(const Search& search, Job job,
                      const std::function<Launch(const Job&)>& prepare_match, Setup& setup);

}  // namespace warplens::redeye
