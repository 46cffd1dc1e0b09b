#include "video/yuv.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/simd.hpp"

namespace warplens {
namespace {

/// The shares of red and blue in luma, from ITU-T H.273.
struct LumaMatrix {
  std::string_view name;
  double red;
  double blue;
};

constexpr std::array luma_matrices{
    LumaMatrix{"bt709", 0.2126, 0.0722}, LumaMatrix{"smpte170m", 0.299, 0.114},
    LumaMatrix{"bt470bg", 0.299, 0.114}, LumaMatrix{"smpte240m", 0.212, 0.087},
    LumaMatrix{"fcc", 0.3, 0.11},        LumaMatrix{"bt2020nc", 0.2627, 0.0593}};

/// Luma is `black + luma_scale * (red * R + green * G + blue * B)`. Each chroma is 128 plus its
/// scale times the difference of its colour from that sum.
struct YuvWeights {
  explicit YuvWeights(const YuvLayout& layout) {
    const LumaMatrix& matrix = *std::ranges::find(luma_matrices, layout.matrix, &LumaMatrix::name);
    red = static_cast<float>(matrix.red);
    blue = static_cast<float>(matrix.blue);
    green = 1 - red - blue;
    black = layout.is_full_range ? 0 : 16;
    luma_scale = layout.is_full_range ? 1 : 219.0F / 255;
    const float chroma_range = layout.is_full_range ? 1 : 224.0F / 255;
    blue_scale = chroma_range / 2 / (1 - blue);
    red_scale = chroma_range / 2 / (1 - red);
  }

  float red, green, blue, black, luma_scale, blue_scale, red_scale;
};

[[gnu::always_inline]] inline uint32_t to_sample(float value) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): what is negative becomes zero anyway.
  return std::clamp(static_cast<int>(value + 0.5F), 0, 255);
}

[[gnu::always_inline]] inline float channel(uint32_t pixel, unsigned index) {
  return static_cast<float>(static_cast<int>(pixel >> 8 * index & 255U));
}

WARPLENS_VECTORISED void double_samples(const uint8_t* __restrict half, int count,
                                        uint8_t* __restrict whole) {
  for (ptrdiff_t i = 0; i < count; ++i) whole[2 * i] = whole[2 * i + 1] = half[i];
}

WARPLENS_VECTORISED void join_row(const uint8_t* __restrict luma, const uint8_t* __restrict blue,
                                  const uint8_t* __restrict red, int width, YuvWeights w,
                                  uint32_t* __restrict pixels) {
  const float per_luma = 1 / w.luma_scale;
  const float per_blue = 1 / w.blue_scale;
  const float per_red = 1 / w.red_scale;
  const float green_per_blue = w.blue / w.green;
  const float green_per_red = w.red / w.green;
  for (int x = 0; x < width; ++x) {
    const float y = (static_cast<float>(luma[x]) - w.black) * per_luma;
    const float b = static_cast<float>(blue[x] - 128) * per_blue;
    const float r = static_cast<float>(red[x] - 128) * per_red;
    pixels[x] = to_sample(y + r) | to_sample(y - green_per_blue * b - green_per_red * r) << 8U |
                to_sample(y + b) << 16U | 255U << 24U;
  }
}

/// Adds each pixel's chroma to the sums, which are not yet scaled.
WARPLENS_VECTORISED void split_row(const uint32_t* __restrict pixels, int width, YuvWeights w,
                                   uint8_t* __restrict luma, float* __restrict blue_sums,
                                   float* __restrict red_sums) {
  for (int x = 0; x < width; ++x) {
    const float y = w.red * channel(pixels[x], 0) + w.green * channel(pixels[x], 1) +
                    w.blue * channel(pixels[x], 2);
    luma[x] = to_sample(w.black + w.luma_scale * y);
    blue_sums[x] += channel(pixels[x], 2) - y;
    red_sums[x] += channel(pixels[x], 0) - y;
  }
}

WARPLENS_VECTORISED void store_chroma(const float* __restrict sums, int count, bool is_halved,
                                      float scale, uint8_t* __restrict samples) {
  if (is_halved) {
    for (ptrdiff_t i = 0; i < count; ++i)
      samples[i] = to_sample(128 + scale / 4 * (sums[2 * i] + sums[2 * i + 1]));
  } else {
    for (int i = 0; i < count; ++i) samples[i] = to_sample(128 + scale * sums[i]);
  }
}

struct YuvPlanes {
  YuvPlanes(const Buffer& bytes, const YuvLayout& layout) : step(layout.halves_chroma ? 2 : 1) {
    const auto plane = [&](int64_t offset, int divisor) {
      const int width = layout.size.width / divisor;
      return ImageView<uint8_t>{reinterpret_cast<uint8_t*>(bytes.data()) + offset, width,
                                layout.size.height / divisor, static_cast<size_t>(width)};
    };
    luma = plane(0, 1);
    blue = plane(layout.size.area(), step);
    red = plane(layout.size.area() + blue.pixel_count(), step);
  }

  int step;  ///< The pixels per chroma sample, along a side.
  ImageView<uint8_t> luma, blue, red;
};

}  // namespace

bool is_known_matrix(std::string_view name) {
  return std::ranges::count(luma_matrices, name, &LumaMatrix::name) > 0;
}

Image picture_of_yuv(const Buffer& planes, const YuvLayout& layout) {
  const YuvPlanes from(planes, layout);
  const YuvWeights weights(layout);
  const Image picture(layout.size, Format::rgba8);
  const auto pixels = picture.view<uint32_t>();
  std::vector<uint8_t> blue(pixels.width);
  std::vector<uint8_t> red(pixels.width);
  for (int y = 0; y < pixels.height; ++y) {
    if (!layout.halves_chroma) {
      join_row(from.luma.row(y), from.blue.row(y), from.red.row(y), pixels.width, weights,
               pixels.row(y));
      continue;
    }
    // Repeating a sample and later averaging four gives it back unchanged.
    double_samples(from.blue.row(y / 2), from.blue.width, blue.data());
    double_samples(from.red.row(y / 2), from.red.width, red.data());
    join_row(from.luma.row(y), blue.data(), red.data(), pixels.width, weights, pixels.row(y));
  }
  return picture;
}

Buffer yuv_of_picture(const Image& picture, const YuvLayout& layout) {
  Buffer planes(layout.bytes(), Device::cpu());
  const YuvPlanes to(planes, layout);
  const YuvWeights weights(layout);
  const auto pixels = picture.view<const uint32_t>();
  std::vector<float> blue;
  std::vector<float> red;
  for (int row = 0; row < to.blue.height; ++row) {
    blue.assign(pixels.width, 0);
    red.assign(pixels.width, 0);
    for (int y = row * to.step; y < (row + 1) * to.step; ++y)
      split_row(pixels.row(y), pixels.width, weights, to.luma.row(y), blue.data(), red.data());
    store_chroma(blue.data(), to.blue.width, layout.halves_chroma, weights.blue_scale,
                 to.blue.row(row));
    store_chroma(red.data(), to.red.width, layout.halves_chroma, weights.red_scale,
                 to.red.row(row));
  }
  return planes;
}

}  // namespace warplens
