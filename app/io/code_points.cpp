#include "io/code_points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <vector>

#include "io/opencv_bridge.hpp"

namespace warplens {
namespace {

constexpr int pq_transfer = 16;
constexpr int hlg_transfer = 18;
constexpr double diffuse_white_nits = 203;  // As ITU-R BT.2408 has it.

Primaries primaries_of(int code) {
  constexpr Chromaticity illuminant_c{0.310, 0.316};
  switch (code) {
    case 1:  // BT.709, and unspecified.
    case 2: return {};
    case 4: return {{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c};  // NTSC of 1953.
    case 5: return {.green = {0.29, 0.60}};                                   // PAL.
    case 6:                                                                   // BT.601.
    case 7: return {{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}};
    // NOLINTNEXTLINE(modernize-use-std-numbers): 0.319 is not 1 / pi.
    case 8: return {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c};     // Film.
    case 9: return {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};                   // BT.2020.
    case 11: return {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}};  // DCI-P3.
    case 12: return {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};  // Display P3.
    case 22: return {{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}};  // EBU 3213.
    default:
      throw UnusableProfile(std::format("its colour primaries, number {}, are unknown", code));
  }
}

std::optional<double> gamma_of(int transfer) {
  // Unspecified, sRGB itself, and the video curves, which browsers also show as sRGB.
  constexpr std::array shown_as_srgb{1, 2, 6, 7, 11, 12, 13, 14, 15};
  if (std::ranges::count(shown_as_srgb, transfer) > 0) return {};
  switch (transfer) {
    case 4: return 2.2;
    case 5: return 2.8;
    case 8:
    case pq_transfer:
    case hlg_transfer: return 1;
    case 17: return 2.6;
    default:
      throw UnusableProfile(std::format("its transfer curve, number {}, is unknown", transfer));
  }
}

// The constants of both curves are those of ITU-R BT.2100.
double light_of_pq(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  const double share = std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root);
  return 10000 * std::pow(share, 1 / 0.1593017578125) / diffuse_white_nits;
}

double scene_light_of_hlg(double signal) {
  if (signal <= 0.5) return signal * signal / 3;
  return (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// From the light of the scene to that of a display of 1000 nits.
float hlg_display_gain(float4 scene) {
  const float luminance = 0.2627F * scene.x + 0.6780F * scene.y + 0.0593F * scene.z;
  return static_cast<float>(1000 / diffuse_white_nits) * std::pow(luminance, 0.2F);
}

Image decode_hdr(const Image& image, bool is_hlg) {
  const float white = full_scale(image.format());
  std::vector<float> light_of(static_cast<size_t>(white) + 1);
  for (size_t level = 0; level < light_of.size(); ++level) {
    const double signal = static_cast<double>(level) / white;
    light_of[level] = static_cast<float>(is_hlg ? scene_light_of_hlg(signal) : light_of_pq(signal));
  }
  Image light(image.size(), Format::rgba32f);
  light.set_transparent(image.transparent());
  as_matrix(image).convertTo(as_matrix(light), CV_32F);
  cv::Mat4f(as_matrix(light)).forEach([&](cv::Vec4f& p, const int* /*position*/) {
    const auto decoded = [&](int channel) { return light_of[static_cast<size_t>(p[channel])]; };
    const float4 linear{decoded(0), decoded(1), decoded(2), p[3] / white};
    const float gain = is_hlg ? hlg_display_gain(linear) : 1;
    p = {linear.x * gain, linear.y * gain, linear.z * gain, linear.w};
  });
  return light;
}

}  // namespace

Colorimetry colorimetry_of(const CodePoints& code) {
  return {primaries_of(code.primaries), gamma_of(code.transfer)};
}

Image decode_signal(const Image& image, const CodePoints& code) {
  if (!code.is_full_range) {
    // Black is 16 and white is 235, in the top eight bits.
    const double step = image.format() == Format::rgba16 ? 256 : 1;
    const double gain = full_scale(image.format()) / (219 * step);
    const cv::Mat pixels = as_matrix(image);
    cv::subtract(pixels, cv::Scalar(16, 16, 16, 0) * step, pixels);
    cv::multiply(pixels, cv::Scalar(gain, gain, gain, 1), pixels);
  }
  const bool is_hdr = code.transfer == pq_transfer || code.transfer == hlg_transfer;
  return is_hdr ? decode_hdr(image, code.transfer == hlg_transfer) : image;
}

}  // namespace warplens
