// Bands of rows on every core. A row is blurred down and then across, in pieces that stay in the
// first-level cache. All four channels are treated alike, so each loop runs over plain samples,
// which the compiler vectorises. The weights are symmetric, so taps are taken in pairs.
#include <algorithm>
#include <array>

#include "blur/blur.hpp"
#include "core/simd.hpp"

namespace warplens::blur {
namespace {

constexpr int piece_width = 512;

/// Blurs pixels [left, right) of row `y` vertically, into four floats each.
WARPLENS_VECTORISED void blur_down(const Job& job, int y, int left, int right, float* sums) {
  const int samples = 4 * (right - left);
  const uint8_t* centre = &job.input.at(left, y).x;
  const float centre_weight = job.weights[job.radius];
  for (int i = 0; i < samples; ++i) sums[i] = centre_weight * centre[i];
  for (int d = 1; d <= job.radius; ++d) {
    const uint8_t* above = &job.input.clamped(left, y - d).x;
    const uint8_t* below = &job.input.clamped(left, y + d).x;
    const float weight = job.weights[job.radius + d];
    for (int i = 0; i < samples; ++i) sums[i] += weight * (above[i] + below[i]);
  }
}

/// `columns` can be read `radius` pixels beyond either end.
WARPLENS_VECTORISED void blur_across(const Job& job, const float* columns, int samples, float* sums,
                                     uint8_t* output) {
  const float centre_weight = job.weights[job.radius];
  for (int i = 0; i < samples; ++i) sums[i] = centre_weight * columns[i] + 0.5F;
  for (int d = 1; d <= job.radius; ++d) {
    const float weight = job.weights[job.radius + d];
    for (int i = 0; i < samples; ++i) sums[i] += weight * (columns[i - 4 * d] + columns[i + 4 * d]);
  }
  for (int i = 0; i < samples; ++i) output[i] = static_cast<int>(sums[i]);
}

void blur_band(const Job& job, int top, int bottom) {
  std::array<float4, piece_width + 2 * max_radius> columns{};
  std::array<float4, piece_width> sums{};
  for (int left = 0; left < job.input.width; left += piece_width) {
    const int width = std::min(piece_width, job.input.width - left);
    // The columns of the piece and its halo that lie inside the image.
    const int first = std::max(left - job.radius, 0);
    const int end = std::min(left + width + job.radius, job.input.width);
    float4* piece = columns.data() + job.radius;
    for (int y = top; y < bottom; ++y) {
      blur_down(job, y, first, end, &piece[first - left].x);
      std::fill(piece - job.radius, piece + (first - left), piece[first - left]);
      std::fill(piece + (end - left), piece + width + job.radius, piece[end - left - 1]);
      blur_across(job, &piece->x, 4 * width, &sums[0].x, &job.output.at(left, y).x);
    }
  }
}

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& run) {
    run.parallel_for(job.input.height, 16,
                     [&](int top, int bottom) { blur_band(job, top, bottom); });
  });
}

const Registration registration{prepare, {.idea = "Every core, with vector instructions"}};

}  // namespace
}  // namespace warplens::blur
