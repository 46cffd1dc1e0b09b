// The map stage of `natural`: from a pixel's light to sRGB.
#pragma once

#include <cmath>

#include "reduce/reduce.hpp"

namespace warplens::tonemap {

/// The natural curve is this many straight pieces over the range of log luminance.
inline constexpr int curve_pieces = 1024;

/// What a pixel's light is multiplied by at the start of a piece, and how that changes along it.
struct alignas(8) Gain {
  float start;
  float change;
};

class NaturalCurve {
 public:
  /// `gains` has one more entry than there are pieces.
  __host__ __device__ NaturalCurve(reduce::Range range, const Gain* gains, float saturation)
      : lowest_(range.lowest),
        pieces_per_unit_(divide(curve_pieces, range.highest - range.lowest)),
        saturation_(saturation),
        gains_(gains) {}

  /// For finite light that is not negative, of luminance `y`.
  __host__ __device__ uchar4 map(float3 light, float y, float log_y) const {
    const float3 shown = on_screen(light, y, gain_at(log_y));
    return {encode(shown.x), encode(shown.y), encode(shown.z), 255};
  }

  __host__ __device__ float gain_at(float log_y) const {
    const float position =
        clamp_to((log_y - lowest_) * pieces_per_unit_, 0.0F, static_cast<float>(curve_pieces));
    const int piece = static_cast<int>(position);
    return gains_[piece].start + (position - static_cast<float>(piece)) * gains_[piece].change;
  }

  /// As linear light from 0 to 1.
  __host__ __device__ float3 on_screen(float3 light, float y, float gain) const {
    if (saturation_ != 1) light = saturate(light, y);

    // Above one half, the brightest channel bends towards 1 without reaching it. All three channels
    // are scaled alike and get the same amount of white, so the hue stays.
    const float peak = larger(gain * larger(light.x, larger(light.y, light.z)), 0.5F);
    const float bent = 1 - divide(0.5F, 2 * peak * peak + 0.5F);
    const float colour_kept = divide(bent, peak * (1 + 0.15F * (peak - bent)));
    const float scale = gain * colour_kept;
    const float white = bent - peak * colour_kept;
    return {light.x * scale + white, light.y * scale + white, light.z * scale + white};
  }

 private:
  __host__ __device__ static float larger(float one, float other) {
    return one > other ? one : other;
  }

  __host__ __device__ static float divide(float above, float below) {
#ifdef __CUDA_ARCH__
    float inverse = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(below));
    return above * inverse;
#else
    return above / below;
#endif
  }

  /// Away from grey, but no further than where a channel reaches 0, since the hue would change.
  __host__ __device__ float3 saturate(float3 light, float y) const {
    const float room = larger(y - light.x, larger(y - light.y, y - light.z));
    const float amount = saturation_ * room > y ? y / room : saturation_;
    return {y + amount * (light.x - y), y + amount * (light.y - y), y + amount * (light.z - y)};
  }

  /// To the nearest sRGB level.
  __host__ __device__ static uint8_t encode(float light) {
#ifdef __CUDA_ARCH__
    float power = 0;  // __powf would also take care of tiny numbers, which take the other branch.
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(light));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(power * (1 / 2.4F)));
#else
    const float power = powf(light, 1 / 2.4F);
#endif
    return static_cast<int>(light > 0.0031308F ? 255 * 1.055F * power + (0.5F - 255 * 0.055F)
                                               : 255 * 12.92F * light + 0.5F);
  }

  float lowest_;
  float pieces_per_unit_;
  float saturation_;
  const Gain* gains_;
};

}  // namespace warplens::tonemap
