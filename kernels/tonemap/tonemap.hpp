// Tonemap: histogram equalisation of log luminance, which brings any range of light into a byte.
#pragma once

#include <cmath>

#include "histogram/histogram.hpp"
#include "scan/scan.hpp"

namespace warplens::tonemap {

struct Job {
  static constexpr const char* operation = "tonemap";
  ImageView<const float4> input;  ///< Linear light. Its rows need no padding, so it is one array.
  ImageView<uchar4> output;
  int bins = 0;
};

/// NaN and negative samples count as 0.
__host__ __device__ inline float light(float sample) { return sample > 0 ? sample : 0; }

__host__ __device__ inline float luminance(float4 pixel) {
  return 0.2126F * light(pixel.x) + 0.7152F * light(pixel.y) + 0.0722F * light(pixel.z);
}

/// NaN for a pixel of infinite light, which keeps it out of the range and the histogram.
__host__ __device__ inline float log_luminance(float4 pixel) {
  const float y = luminance(pixel);
  return y < INFINITY ? log10f(y + 0.0001F) : NAN;
}

/// The curve from log luminance to brightness on the screen, as the stages before leave it.
class Curve {
 public:
  __host__ __device__ Curve(const reduce::Range* range, Span<const unsigned> darker_pixels)
      : binning_(*range, darker_pixels.size),
        darker_pixels_(darker_pixels.data),
        level_per_pixel_(255 / static_cast<float>(darker_pixels[darker_pixels.size - 1])) {}

  __host__ __device__ uchar4 map(float4 pixel, float log_y) const {
    if (!histogram::is_counted(log_y)) return {255, 255, 255, 255};
    const float y = luminance(pixel);
    if (y == 0) return {0, 0, 0, 255};
    // Where all pixels have one luminance, none is darker than another.
    const auto darker = static_cast<float>(darker_pixels_[binning_.bin_of(log_y)]);
    const float gain = (level_per_pixel_ < INFINITY ? darker * level_per_pixel_ : 127.5F) / y;
    return {to_byte(light(pixel.x) * gain), to_byte(light(pixel.y) * gain),
            to_byte(light(pixel.z) * gain), 255};
  }

 private:
  histogram::Binning binning_;
  const unsigned* darker_pixels_;
  float level_per_pixel_;
};

/// What lies between the stages, and the primitives' jobs over it.
struct Intermediates {
  Span<float> log_luminances;
  reduce::Range* range;
  Span<unsigned> counts;
  Span<unsigned> darker_pixels;

  Intermediates(const Job& job, Setup& setup)
      : log_luminances(
            setup.expose("log luminance", setup.scratch<float>(job.input.pixel_count()))),
        range(setup.expose("range", setup.scratch<reduce::Range>(1)).data),
        counts(setup.expose("counts", setup.scratch<unsigned>(job.bins))),
        darker_pixels(setup.expose("darker pixels", setup.scratch<unsigned>(job.bins))) {}

  [[nodiscard]] reduce::Job reduce_job() const { return {log_luminances.read_only(), range}; }
  [[nodiscard]] histogram::Job histogram_job() const {
    return {log_luminances.read_only(), range, counts};
  }
  [[nodiscard]] scan::Job scan_job() const { return {counts.read_only(), darker_pixels}; }
  __host__ __device__ Curve curve() const { return {range, darker_pixels.read_only()}; }
};

/// The three middle stages, each in the version chosen for it.
inline Launch prepare_curve(const Intermediates& between, Setup& setup) {
  const Launch find_range = setup.prepare(between.reduce_job());
  const Launch count = setup.prepare(between.histogram_job());
  const Launch accumulate = setup.prepare(between.scan_job());
  return setup.launch([=](Run& run) {
    run.stage("reduce", [&] { find_range(run); });
    run.stage("histogram", [&] { count(run); });
    run.stage("scan", [&] { accumulate(run); });
  });
}

}  // namespace warplens::tonemap
