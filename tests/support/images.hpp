// Small images written out by hand, and a short way to run a step on them.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <vector>

#include "core/random_image.hpp"
#include "engine/compare.hpp"
#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "worker/dispatcher.hpp"

namespace warplens {

inline std::ostream& operator<<(std::ostream& stream, const Mismatch& mismatch) {
  return stream << mismatch.description;
}

}  // namespace warplens

namespace warplens::test {

using Rgba = std::array<int, 4>;

/// Row by row. A list that is too short repeats.
template <class Pixel>
Image image_of(Size size, Format format, const std::vector<Pixel>& pixels) {
  size_t next = 0;
  return generate_image(size, format, [&] { return pixels[next++ % pixels.size()]; });
}

inline Image rgba_image(Size size, const std::vector<uchar4>& pixels) {
  Image image = image_of(size, Format::rgba8, pixels);
  image.set_transparent(std::ranges::any_of(pixels, [](uchar4 pixel) { return pixel.w < 255; }));
  return image;
}

inline Image greys(Size size, const std::vector<uint8_t>& levels) {
  std::vector<uchar4> pixels;
  pixels.reserve(levels.size());
  for (const uint8_t level : levels) pixels.push_back({level, level, level, 255});
  return rgba_image(size, pixels);
}

inline Rgba rgba_at(const Image& image, int x, int y) {
  const uchar4 pixel = image.view<uchar4>().at(x, y);
  return {pixel.x, pixel.y, pixel.z, pixel.w};
}

template <class T>
std::vector<T> values_of(const Image& image) {
  const Image on_host = image.on(Device::cpu());
  const auto view = on_host.view<T>();
  std::vector<T> values;
  for (int y = 0; y < view.height; ++y)
    values.insert(values.end(), view.row(y), view.row(y) + view.width);
  return values;
}

/// The first usable GPU, or else the CPU.
inline Device any_device() { return survey_gpus().choose("auto"); }

/// The first usable GPU, or else the simulator.
inline Device cuda_device() { return any_device().is_gpu() ? any_device() : Device::simulator(); }

/// For a kernel that makes an illegal access or runs for seconds. On a GPU, either can take the
/// desktop's OpenGL down, so that is used only when it is asked for.
inline Device device_for_faults() {
  return std::getenv("WARPLENS_TEST_GPU_FAULTS") != nullptr ? cuda_device() : Device::simulator();
}

/// One for the process, which therefore starts a worker once. It outlives CUDA's own shutdown.
inline Runner& runner() {
  static auto* const dispatcher = new Dispatcher;
  return *dispatcher;
}

/// Throws unless it runs, and the simulator finds nothing. The picture comes back on the host.
inline StepReport run_step(const Image& input, const Step& step) {
  Report report = runner().run(
      {.input = input, .device = cuda_device(), .steps = {step}, .results = {.download = true}});
  if (!report.done()) throw Error(report.message);
  if (const std::string finding = report.steps[0].first_finding(); !finding.empty())
    throw Error(finding);
  return report.steps[0];
}

/// Runs its tests once for each version of some operations. Without a GPU, the CUDA versions run on
/// the simulator with its checks on.
class VersionTest : public testing::TestWithParam<const Version*> {
 protected:
  void SetUp() override {
    if (const std::string why = why_not_on(cuda_device(), *GetParam()); !why.empty())
      GTEST_SKIP() << why;
  }

  static StepReport run(const Image& input, const Arguments& arguments = {}) {
    return run_step(input, {GetParam()->operation, GetParam()->name, arguments});
  }
};

/// From the catalogue: those of one operation, or of all. Peers are held to the reference, but not
/// to every corner of our definitions.
inline auto versions(std::string_view operation, bool with_peers = false) {
  std::vector<const Version*> chosen;
  for (const Operation& each : operations()) {
    if (!operation.empty() && each.name != operation) continue;
    for (const Version& version : versions_of(each.name)) {
      if (with_peers || version.kind != Version::Kind::library) chosen.push_back(&version);
    }
  }
  return testing::ValuesIn(chosen);
}

/// Our own versions that compute one method of an operation.
inline auto versions_of_method(std::string_view operation, const std::string& method) {
  std::vector<const Version*> chosen;
  for (const Version& version : versions_of(operation)) {
    if (version.kind != Version::Kind::library && version.computes({{"method", method}}))
      chosen.push_back(&version);
  }
  return testing::ValuesIn(chosen);
}

inline std::string version_name(const testing::TestParamInfo<const Version*>& info) {
  std::string name = info.param->operation + '_' + info.param->name;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace warplens::test
