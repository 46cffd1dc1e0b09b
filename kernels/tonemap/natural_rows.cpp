// The map stage of `natural` on the CPU. Its arithmetic is a loop of its own, with no branches and
// no tables, which the compiler turns into vector instructions.
#include <algorithm>
#include <array>

#include "core/convert.hpp"
#include "core/simd.hpp"
#include "tonemap/cpu_rows.hpp"

namespace warplens::tonemap {
namespace {

constexpr int srgb_steps = 16384;
constexpr int run_length = 256;

/// The sRGB level of each step of light from 0 to 1.
std::array<uint8_t, srgb_steps + 1> make_srgb_table() {
  const Image ramp({srgb_steps + 1, 1}, Format::rgba32f);
  for (int i = 0; i <= srgb_steps; ++i) {
    const float light = (static_cast<float>(i) + 0.5F) / srgb_steps;
    ramp.view<float4>().at(i, 0) = {light, light, light, 1};
  }
  const Image encoded = convert(ramp, Format::rgba8);
  std::array<uint8_t, srgb_steps + 1> levels{};
  for (int i = 0; i <= srgb_steps; ++i) levels.at(i) = encoded.view<uchar4>().at(i, 0).x;
  return levels;
}

using Steps = std::array<std::array<int, run_length>, 3>;

WARPLENS_VECTORISED void find_steps(NaturalCurve curve, const float* __restrict samples,
                                    const float* __restrict logs, int count,
                                    Steps& __restrict steps) {
  const auto step = [](float value) {
    return static_cast<int>(clamp_to(value, 0.0F, 1.0F) * srgb_steps);
  };
  std::array<float, run_length> gains;
  for (int i = 0; i < count; ++i) gains[i] = curve.gain_at(logs[i]);
  for (int i = 0; i < count; ++i) {
    const float4 pixel{samples[4 * i], samples[4 * i + 1], samples[4 * i + 2], 0};
    const float3 shown = curve.on_screen({light(pixel.x), light(pixel.y), light(pixel.z)},
                                         luminance(pixel), gains[i]);
    steps[0][i] = step(shown.x);
    steps[1][i] = step(shown.y);
    steps[2][i] = step(shown.z);
  }
}

}  // namespace

void map_natural_row(const Job& job, const Intermediates& between, int y) {
  static const auto levels = make_srgb_table();
  Steps steps;
  for (int first = 0; first < job.input.width; first += run_length) {
    const int count = std::min(run_length, job.input.width - first);
    const float* logs = &between.log_luminances[y * job.input.width + first];
    find_steps({*between.range, between.gains, between.saturation}, &job.input.at(first, y).x, logs,
               count, steps);
    uchar4* output = &job.output.at(first, y);
    for (int i = 0; i < count; ++i) {
      output[i] = histogram::is_counted(logs[i])
                      ? uchar4{levels[steps[0][i]], levels[steps[1][i]], levels[steps[2][i]], 255}
                      : uchar4{255, 255, 255, 255};
    }
  }
}

}  // namespace warplens::tonemap
