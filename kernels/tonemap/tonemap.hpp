// Tonemap: histogram equalisation of log luminance, which brings any range of light into a byte.
// `course` maps by the histogram as it is. `natural` puts a ceiling on it (ceiling.cu).
#pragma once

#include <cmath>

#include "histogram/histogram.hpp"
#include "scan/scan.hpp"
#include "tonemap/natural.hpp"

namespace warplens::tonemap {

enum class Method : uint8_t { course, natural };

struct Job {
  static constexpr const char* operation = "tonemap";
  ImageView<const float4> input;  ///< Linear light. Its rows need no padding, so it is one array.
  ImageView<uchar4> output;
  int bins = 0;
  Method method = Method::course;
  float exposure = 0;  ///< In stops. This and the next are for `natural`.
  float saturation = 1;
};

/// NaN and negative samples count as 0.
__host__ __device__ inline float light(float sample) { return sample > 0 ? sample : 0; }

__host__ __device__ inline float luminance(float4 pixel) {
  return 0.2126F * light(pixel.x) + 0.7152F * light(pixel.y) + 0.0722F * light(pixel.z);
}

/// It is added to the luminance, so that black has a logarithm.
inline constexpr float luminance_floor = 0.0001F;

/// NaN for a pixel of infinite light, which keeps it out of the range and the histogram.
__host__ __device__ inline float log_luminance(float4 pixel) {
  const float y = luminance(pixel);
  return y < INFINITY ? log10f(y + luminance_floor) : NAN;
}

/// The curve from log luminance to brightness on the screen, as the stages before leave it.
class Curve {
 public:
  __host__ __device__ Curve(const reduce::Range* range, Span<const unsigned> darker_pixels,
                            const Gain* gains = nullptr, float saturation = 1)
      : is_natural_(gains != nullptr),
        natural_(*range, gains, saturation),
        binning_(*range, darker_pixels.size),
        darker_pixels_(darker_pixels.data),
        level_per_pixel_(255 / static_cast<float>(darker_pixels[darker_pixels.size - 1])) {}

  __host__ __device__ uchar4 map(float4 pixel, float log_y) const {
    if (!histogram::is_counted(log_y)) return {255, 255, 255, 255};
    const float y = luminance(pixel);
    if (is_natural_)
      return natural_.map({light(pixel.x), light(pixel.y), light(pixel.z)}, y, log_y);
    if (y == 0) return {0, 0, 0, 255};
    // Where all pixels have one luminance, none is darker than another.
    const auto darker = static_cast<float>(darker_pixels_[binning_.bin_of(log_y)]);
    const float gain = (level_per_pixel_ < INFINITY ? darker * level_per_pixel_ : 127.5F) / y;
    return {to_byte(light(pixel.x) * gain), to_byte(light(pixel.y) * gain),
            to_byte(light(pixel.z) * gain), 255};
  }

 private:
  bool is_natural_;
  NaturalCurve natural_;
  histogram::Binning binning_;
  const unsigned* darker_pixels_;
  float level_per_pixel_;
};

struct Intermediates;

/// The scan, and for `natural` the ceiling after it.
struct CurveJob : scan::Job {
  const Intermediates* between;

  Launch prepare_parts(Setup& setup) const;
};

/// What lies between the stages, and the primitives' jobs over it.
struct Intermediates {
  Span<float> log_luminances;
  reduce::Range* range;
  Span<unsigned> counts;
  Span<unsigned> darker_pixels;
  Gain* gains = nullptr;  ///< The natural curve. Null for `course`.
  float exposure;
  float saturation;

  Intermediates(const Job& job, Setup& setup)
      : log_luminances(
            setup.expose("log luminance", setup.scratch<float>(job.input.pixel_count()))),
        range(setup.expose("range", setup.scratch<reduce::Range>(1)).data),
        counts(setup.expose("counts", setup.scratch<unsigned>(job.bins))),
        darker_pixels(setup.expose("darker pixels", setup.scratch<unsigned>(job.bins))),
        exposure(job.exposure),
        saturation(job.saturation) {
    if (job.method == Method::course) return;
    gains = setup.expose("gains", setup.scratch<Gain>(curve_pieces + 1)).data;
  }

  [[nodiscard]] reduce::Job reduce_job() const { return {log_luminances.read_only(), range}; }
  [[nodiscard]] histogram::Job histogram_job() const {
    return {log_luminances.read_only(), range, counts};
  }
  [[nodiscard]] CurveJob scan_job() const { return {{counts.read_only(), darker_pixels}, this}; }
  __host__ __device__ Curve curve() const {
    return {range, darker_pixels.read_only(), gains, saturation};
  }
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
