// Pictures of four flat quadrants, which show both the colours and the orientation of a file.
#pragma once

#include <opencv2/core.hpp>

#include "core/convert.hpp"
#include "support/images.hpp"

namespace warplens::test {

/// Top left, top right, bottom left and bottom right, each as red, green and blue.
using Quadrants = std::array<cv::Scalar, 4>;

inline Quadrants photo_colours() {
  return {{{200, 60, 40}, {40, 180, 80}, {50, 70, 210}, {128, 128, 128}}};
}

/// Those of `photo_colours`, at these places.
inline Quadrants photo_colours_in_order(const std::array<size_t, 4>& order) {
  const Quadrants all = photo_colours();
  return {all.at(order[0]), all.at(order[1]), all.at(order[2]), all.at(order[3])};
}

inline cv::Mat quadrant_matrix(const Quadrants& values, int type, cv::Size size = {64, 48}) {
  cv::Mat pixels(size, type);
  const cv::Size half = size / 2;
  for (int i = 0; i < 4; ++i)
    pixels(cv::Rect({i % 2 * half.width, i / 2 * half.height}, half)).setTo(values.at(i));
  return pixels;
}

/// `photo_colours` in OpenCV's order of channels.
inline cv::Mat photo_for_opencv() {
  Quadrants values = photo_colours();
  for (cv::Scalar& value : values) std::swap(value[0], value[2]);
  return quadrant_matrix(values, CV_8UC3);
}

/// In 8-bit sRGB.
inline Rgba quadrant_of(const Image& image, int index) {
  return rgba_at(convert(image, Format::rgba8), image.size().width * (1 + index % 2 * 2) / 4,
                 image.size().height * (1 + index / 2 * 2) / 4);
}

inline void expect_quadrant(const Image& image, int index, const cv::Scalar& expected,
                            double tolerance) {
  const Rgba found = quadrant_of(image, index);
  for (int c = 0; c < 3; ++c)
    EXPECT_NEAR(found.at(c), expected[c], tolerance) << "quadrant " << index << ", channel " << c;
}

inline void expect_quadrants(const Image& image, const Quadrants& expected, double tolerance) {
  for (int i = 0; i < 4; ++i) expect_quadrant(image, i, expected.at(i), tolerance);
}

}  // namespace warplens::test
