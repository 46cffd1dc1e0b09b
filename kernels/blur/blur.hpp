// Blur: a stencil. Each output pixel is a weighted sum of the input pixels around it.
#pragma once

#include "core/version.hpp"

namespace warplens::blur {

inline constexpr int max_radius = 64;

struct Job {
  static constexpr const char* operation = "blur";
  ImageView<const uchar4> input;
  ImageView<uchar4> output;
  int radius = 0;
  /// On the host: the Gaussian along one axis, 2 * radius + 1 weights that sum to 1.
  Span<const float> weights;
  /// On the host: the whole square of weights, row by row.
  Span<const float> weights_2d;
};

}  // namespace warplens::blur
