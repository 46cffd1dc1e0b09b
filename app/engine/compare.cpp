#include "engine/compare.hpp"

#include <cmath>
#include <format>

namespace warplens {
namespace {

template <class Sample>
std::optional<std::string> compare_samples(const Image& actual, const Image& expected,
                                           Tolerance tolerance) {
  const int channels = bytes_per_pixel(actual.format()) / static_cast<int>(sizeof(Sample));
  const int64_t row_samples = int64_t{actual.size().width} * channels;
  const auto row_of = [](const Image& image, int y) {
    return reinterpret_cast<const Sample*>(image.buffer().data() + y * image.pitch());
  };

  int64_t wrong = 0;
  std::string first;
  for (int y = 0; y < actual.size().height; ++y) {
    const Sample* ours = row_of(actual, y);
    const Sample* theirs = row_of(expected, y);
    for (int64_t i = 0; i < row_samples; ++i) {
      const double is = ours[i];
      const double should_be = theirs[i];
      // Written so that a NaN fails.
      if (is == should_be || std::abs(is - should_be) <= tolerance.difference) continue;
      if (std::isnan(is)) tolerance.outlier_share = 0;
      if (wrong++ > 0) continue;
      first = std::format("the first, at ({}, {}), is {:.10g} and should be {:.10g}", i / channels,
                          y, is, should_be);
    }
  }
  const int64_t samples = row_samples * actual.size().height;
  if (static_cast<double>(wrong) <= tolerance.outlier_share * static_cast<double>(samples))
    return {};
  return std::format("{} of {} samples differ; {}", wrong, samples, first);
}

}  // namespace

std::optional<std::string> find_mismatch(const Image& actual, const Image& expected,
                                         Tolerance tolerance) {
  if (actual.size() != expected.size() || actual.format() != expected.format()) {
    return "the size or the format differs";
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
