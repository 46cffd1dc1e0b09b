#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace warplens::blur {

/// Along one axis: 2 * radius + 1 weights that sum to 1.
inline std::vector<float> gaussian(int radius, double sigma) {
  std::vector<double> curve;
  for (int d = -radius; d <= radius; ++d) curve.push_back(std::exp(-d * d / (2 * sigma * sigma)));
  const double total = std::accumulate(curve.begin(), curve.end(), 0.0);
  std::vector<float> weights;
  weights.reserve(curve.size());
  for (const double height : curve) {
    // Far tails are of no weight in a byte, and as denormal floats they would slow a CPU down.
    weights.push_back(height < 1e-12 ? 0 : static_cast<float>(height / total));
  }
  return weights;
}

}  // namespace warplens::blur
