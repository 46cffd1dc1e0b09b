// The picture at ever smaller sizes, so that one small template finds a pupil of any size.
#pragma once

#include <cmath>

#include "core/views.hpp"

namespace warplens::redeye {

/// The template's pupil is this many pixels across, at every level.
inline constexpr int pyramid_pupil = 6;
/// The levels shrink by 1, 1.5, 2, 3, 4, 6 and so on to 64, where that pupil stands for 384 pixels.
inline constexpr int most_levels = 13;

struct Colour {
  float r, g, b;

  __host__ __device__ Colour operator+(Colour other) const {
    return {r + other.r, g + other.g, b + other.b};
  }
  __host__ __device__ Colour operator*(float factor) const {
    return {r * factor, g * factor, b * factor};
  }
  __host__ __device__ static Colour of(uchar4 pixel) {
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y), static_cast<float>(pixel.z)};
  }
};

/// The match sees three measures of redness in place of red, green and blue. Their product is high
/// only where all three show a disc. Grey is this in the first.
inline constexpr int redness_of_grey = 32;

__host__ __device__ inline uchar4 measure_redness(uchar4 pixel) {
  const int excess = pixel.x - pixel.y;
  const auto byte = [](int value) { return static_cast<uint8_t>(clamp_to(value, 0, 255)); };
  return {byte(redness_of_grey + excess),
          byte(redness_of_grey + 255 * excess / (pixel.x + 48)),  // For a dark pupil.
          byte(64 + excess - (pixel.y - pixel.z) / 2),            // Skin leans to orange.
          255};
}

struct PyramidLevel {
  ImageView<uchar4> colours;  ///< The first level's are the input, and are only read.
  float scale;
  /// Its place in the sheet: one image that holds the redness of every level, side by side, so that
  /// one match and one sort serve them all. `top` is negative if it is not searched.
  int left, top;

  __host__ __device__ bool holds(int x, int y) const {
    return top >= 0 && colours.contains(x - left, y - top);
  }
};

struct Pyramid {
  PyramidLevel levels[most_levels];
  int depth;
  int sheet_width, sheet_height;

  /// The sizes and places of the levels, with no memory yet.
  static Pyramid lay_out(int width, int height);

  /// Works out one pixel of a level from a larger level, and writes its redness into the sheet.
  __host__ __device__ void make_pixel(int number, int x, int y, ImageView<uchar4> sheet) const {
    const PyramidLevel& level = levels[number];
    if (number > 0) level.colours.at(x, y) = shrunk_pixel(number, x, y);
    if (level.top >= 0)
      sheet.at(level.left + x, level.top + y) = measure_redness(level.colours.at(x, y));
  }

  /// The smallest level that still shows detail of this size, in pixels of the picture.
  __host__ __device__ const PyramidLevel& level_for(float detail) const {
    int number = 0;
    while (number + 1 < depth && levels[number + 1].scale <= detail) ++number;
    return levels[number];
  }

 private:
  __host__ __device__ uchar4 shrunk_pixel(int number, int x, int y) const {
    // The second level makes two pixels of three. Each later one halves the level two before it.
    const bool halves = number > 1;
    const ImageView<uchar4> from = levels[halves ? number - 2 : 0].colours;
    const int left = halves ? 2 * x : 3 * x / 2, top = halves ? 2 * y : 3 * y / 2;
    int red = 0, green = 0, blue = 0;
    for (int i = 0; i < 4; ++i) {
      const int dx = i % 2, dy = i / 2;
      const int weight = halves ? 9 : 4 * (dx == x % 2 ? 2 : 1) * (dy == y % 2 ? 2 : 1);
      const uchar4 pixel = from.at(left + dx, top + dy);
      red += weight * pixel.x, green += weight * pixel.y, blue += weight * pixel.z;
    }
    const auto mean = [](int sum) { return static_cast<uint8_t>((sum + 18) / 36); };
    return {mean(red), mean(green), mean(blue), 255};
  }
};

/// The colour at any point of the picture, between a level's four nearest pixels.
__host__ __device__ inline Colour colour_at(const PyramidLevel& level, float x, float y) {
  const float u = (x + 0.5F) / level.scale - 0.5F, v = (y + 0.5F) / level.scale - 0.5F;
  const float left = floorf(u), top = floorf(v);
  const auto row = [&](int row_y) {
    return Colour::of(level.colours.clamped(static_cast<int>(left), row_y)) * (left + 1 - u) +
           Colour::of(level.colours.clamped(static_cast<int>(left) + 1, row_y)) * (u - left);
  };
  return row(static_cast<int>(top)) * (top + 1 - v) + row(static_cast<int>(top) + 1) * (v - top);
}

}  // namespace warplens::redeye
