#include "io/alpha.hpp"

#include <algorithm>

#include "io/opencv_bridge.hpp"

namespace warplens {
namespace {

bool has_transparency(const Image& image) {
  cv::Mat alpha;
  cv::extractChannel(as_matrix(image), alpha, 3);
  double least = 0;
  cv::minMaxIdx(alpha, &least);
  return least < full_scale(image.format());
}

float brightest_channel(const cv::Vec4f& pixel) { return std::max({pixel[0], pixel[1], pixel[2]}); }

/// A flame or a glow gives light and hides nothing, which straight alpha cannot express. In a
/// picture that has such pixels, each becomes just opaque enough to carry its light. The matte of
/// any other picture stays as it is.
void cover_emitted_light(cv::Mat4f pixels) {
  constexpr float least_visible = 1 / (255 * 12.92F);  // The first step of sRGB.
  bool emits = false;
  bool has_matte = false;  // Alpha that is zero everywhere was never filled in.
  for (const cv::Vec4f& p : pixels) {
    if (p[3] > 0) has_matte = true;
    if (p[3] <= 0 && brightest_channel(p) > least_visible) emits = true;
  }
  if (!emits) return;
  for (cv::Vec4f& p : pixels)
    p[3] = has_matte ? std::max(p[3], std::min(brightest_channel(p), 1.0F)) : 1;
}

void divide_by_alpha(const cv::Mat& rgba, float opaque) {
  cv::Mat4f row;
  for (int y = 0; y < rgba.rows; ++y) {
    rgba.row(y).convertTo(row, CV_32F);
    for (cv::Vec4f& p : row) {
      const float gain = p[3] > 0 && p[3] < opaque ? opaque / p[3] : 1;
      p = {p[0] * gain, p[1] * gain, p[2] * gain, p[3]};
    }
    row.convertTo(rgba.row(y), rgba.depth());
  }
}

}  // namespace

void finish_alpha(Image& image, AlphaKind kind) {
  const bool is_premultiplied = kind == AlphaKind::premultiplied;
  if (is_premultiplied && image.format() == Format::rgba32f) cover_emitted_light(as_matrix(image));
  image.set_transparent(has_transparency(image));
  if (is_premultiplied && image.transparent())
    divide_by_alpha(as_matrix(image), full_scale(image.format()));
}

}  // namespace warplens
