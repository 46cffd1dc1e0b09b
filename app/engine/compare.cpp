#include "engine/compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>
#include <utility>

namespace warplens {
namespace {

/// Whether every byte of a host image's pixel is this one.
bool holds_only(const Image& image, int x, int y, uint8_t byte) {
  const int size = bytes_per_pixel(image.format());
  const auto* pixel = reinterpret_cast<const uint8_t*>(image.buffer().data() + y * image.pitch()) +
                      size_t{1} * x * size;
  return std::count(pixel, pixel + size, byte) == size;
}

template <class Sample>
std::optional<Mismatch> compare_samples(const Image& actual, const Image& expected,
                                        Tolerance tolerance) {
  const int channels = bytes_per_pixel(actual.format()) / static_cast<int>(sizeof(Sample));
  const int64_t row_samples = int64_t{actual.size().width} * channels;
  const auto row_of = [](const Image& image, int y) {
    return reinterpret_cast<const Sample*>(image.buffer().data() + y * image.pitch());
  };

  int64_t wrong = 0;
  std::string first;
  Point first_pixel;
  MismatchPattern pattern(actual.size());
  for (int y = 0; y < actual.size().height; ++y) {
    const Sample* ours = row_of(actual, y);
    const Sample* theirs = row_of(expected, y);
    int last_wrong_x = -1;
    for (int64_t i = 0; i < row_samples; ++i) {
      const double is = ours[i];
      const double should_be = theirs[i];
      // Written so that a NaN fails.
      if (is == should_be || std::abs(is - should_be) <= tolerance.difference) continue;
      if (std::isnan(is)) tolerance.outlier_share = 0;
      if (const auto x = static_cast<int>(i / channels); std::exchange(last_wrong_x, x) != x)
        pattern.add(x, y, !holds_only(actual, x, y, poison_for(actual.format())));
      if (wrong++ > 0) continue;
      first_pixel = {last_wrong_x, y};
      const std::string place = is_picture(actual.format())
                                    ? std::format("({}, {})", i / channels, y)
                                    : std::format("index {}", y * row_samples + i);
      constexpr std::array channel_names{" in red", " in green", " in blue", " in alpha"};
      first = std::format("the first, at {}, is {:.10g}{} and should be {:.10g}", place, is,
                          channels == 4 ? channel_names.at(i % 4) : "", should_be);
    }
  }
  const int64_t samples = row_samples * actual.size().height;
  if (static_cast<double>(wrong) <= tolerance.outlier_share * static_cast<double>(samples))
    return {};
  const auto [place, shape] = pattern.describe(is_picture(actual.format()));
  return Mismatch{std::format("{} of {} {} differ; {}{}{}", pattern.count(), actual.size().area(),
                              is_picture(actual.format()) ? "pixels" : "values", first,
                              shape.empty() ? "" : "; ", shape),
                  place, first_pixel};
}

}  // namespace

bool are_identical(const Image& one, const Image& other) {
  if (one.size() != other.size() || one.format() != other.format()) return false;
  const size_t row_bytes = size_t{1} * one.size().width * bytes_per_pixel(one.format());
  for (int y = 0; y < one.size().height && row_bytes > 0; ++y) {
    if (std::memcmp(one.buffer().data() + y * one.pitch(),
                    other.buffer().data() + y * other.pitch(), row_bytes) != 0)
      return false;
  }
  return true;
}

std::optional<Mismatch> find_mismatch(const Image& actual, const Image& expected,
                                      Tolerance tolerance) {
  if (actual.size() != expected.size() || actual.format() != expected.format()) {
    return Mismatch{"the size or the format differs"};
  }
  switch (actual.format()) {
    case Format::grey8:
    case Format::rgba8: return compare_samples<uint8_t>(actual, expected, tolerance);
    case Format::rgba16: return compare_samples<uint16_t>(actual, expected, tolerance);
    case Format::integers: return compare_samples<uint32_t>(actual, expected, tolerance);
    default: return compare_samples<float>(actual, expected, tolerance);
  }
}

}  // namespace warplens
