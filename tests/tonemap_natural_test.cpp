// The tone map's method `natural`, by what it promises.
#include <cmath>

#include "core/convert.hpp"
#include "gui/state/samples.hpp"
#include "io/resample.hpp"
#include "support/command_line.hpp"

namespace warplens::test {
namespace {

class NaturalTonemap : public VersionTest {
 protected:
  static Image map(const Image& input, Arguments arguments = {}) {
    arguments["method"] = std::string("natural");
    return run(input, arguments).picture;
  }

  /// The result as linear light.
  static std::vector<float4> light_of(const Image& picture) {
    return values_of<float4>(convert(picture, Format::rgba32f));
  }

  /// One row of a colour, at each of these numbers of stops above 1.
  static Image row_of(const std::vector<float>& stops, float3 colour = {1, 1, 1}) {
    std::vector<float4> pixels;
    for (const float stop : stops) {
      const float scale = std::exp2(stop);
      pixels.push_back({colour.x * scale, colour.y * scale, colour.z * scale, 1});
    }
    return image_of({static_cast<int>(pixels.size()), 1}, Format::rgba32f, pixels);
  }

  static std::vector<float> ramp(float from, float to, int count) {
    std::vector<float> stops(count);
    for (int i = 0; i < count; ++i)
      stops[i] = std::lerp(from, to, static_cast<float>(i) / static_cast<float>(count - 1));
    return stops;
  }
};

TEST_P(NaturalTonemap, NeverExaggeratesContrast) {
  // Equalising would spread the crowded half stop over nearly the whole screen.
  std::vector<float> stops = ramp(-8, 0, 9);
  std::ranges::copy(ramp(0.01F, 0.5F, 500), std::back_inserter(stops));
  std::ranges::copy(ramp(1, 12, 12), std::back_inserter(stops));
  const std::vector<float4> light = light_of(map(row_of(stops)));
  for (size_t i = 1; i < stops.size(); ++i) {
    EXPECT_GE(light[i].y, light[i - 1].y);
    EXPECT_LT(std::log2(light[i].y / light[i - 1].y), stops[i] - stops[i - 1] + 0.1F) << i;
  }
  EXPECT_NEAR(std::log2(light[508].y / light[9].y), 0.49, 0.05);
}

TEST_P(NaturalTonemap, KeepsANarrowSceneLinearAtAnyScaleOfLight) {
  for (const float base : {-18.0F, 0.0F, 40.0F}) {
    const std::vector<float4> light = light_of(map(row_of({base, base + 1})));
    EXPECT_NEAR(light[1].y / light[0].y, 2, 0.05) << base;
    EXPECT_NEAR(light[1].y, 0.49, 0.04) << base;
  }
}

TEST_P(NaturalTonemap, HighlightsKeepTheirHueOnTheWayToWhite) {
  const std::vector<float4> light =
      light_of(map(row_of(ramp(0, 6, 64), {0.2F, 0.5F, 1}), {{"exposure", 2.0}}));
  for (const float4 pixel : light)
    EXPECT_NEAR((pixel.y - pixel.x) / (pixel.z - pixel.x), 0.375, 0.025);
  EXPECT_NEAR(light.front().x / light.front().z, 0.2, 0.01);
  EXPECT_GT(light.back().x / light.back().z, 0.5);
}

TEST_P(NaturalTonemap, ExposureIsInStopsAndSaturationRunsFromGrey) {
  const Image input = row_of({0}, {0.9F, 1, 0.7F});
  const float4 plain = light_of(map(input))[0];
  EXPECT_NEAR(light_of(map(input, {{"exposure", -1.0}}))[0].y, plain.y / 2, 0.005);
  const float4 grey = light_of(map(input, {{"saturation", 0.0}}))[0];
  EXPECT_EQ(grey.x, grey.z);
  const float4 strong = light_of(map(input, {{"saturation", 2.0}}))[0];
  EXPECT_NEAR(strong.y - strong.z, 2 * (plain.y - plain.z), 0.01);
}

TEST_P(NaturalTonemap, BlackStaysBlackAndInfiniteLightIsWhite) {
  const Image picture = map(image_of<float4>({3, 1}, Format::rgba32f,
                                             {{0, 0, 0, 1}, {NAN, -1, 0, 1}, {INFINITY, 0, 0, 1}}));
  EXPECT_EQ(rgba_at(picture, 0, 0), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(rgba_at(picture, 1, 0), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(rgba_at(picture, 2, 0), (Rgba{255, 255, 255, 255}));
}

TEST_P(NaturalTonemap, ClipsUnderTwoPercentOfEachSample) {
  for (const gui::Sample& sample : gui::samples) {
    if (std::string(sample.operation) != "tonemap") continue;
    const auto pixels = values_of<uchar4>(map(resample(sample.load(), {512, 256})));
    const auto clipped = std::ranges::count_if(
        pixels, [](uchar4 pixel) { return std::max({pixel.x, pixel.y, pixel.z}) == 255; });
    EXPECT_LT(clipped, std::ssize(pixels) / 50) << sample.file;
  }
}

INSTANTIATE_TEST_SUITE_P(Definition, NaturalTonemap, versions("tonemap"), version_name);

TEST_F(CommandLine, TheCoursesToneMapPointsToNaturalOnlyWhereItClipsMuch) {
  const std::string scene = folder / "scene.exr";
  const auto message_for = [&](float3 colour, const Words& more) {
    int next = 0;
    save_image(scene, generate_image({100, 1}, Format::rgba32f, [&] {
                 const auto light = static_cast<float>(++next);
                 return float4{colour.x * light, colour.y * light, colour.z * light, 1};
               }));
    Words words{"apply", "tonemap", scene, "-o", result};
    words.insert(words.end(), more.begin(), more.end());
    return run(words).err;
  };
  const auto points_to_natural = testing::HasSubstr("method=natural");
  EXPECT_THAT(message_for({0.2F, 0.5F, 1}, {}), points_to_natural);
  EXPECT_THAT(message_for({1, 1, 1}, {}), testing::Not(points_to_natural));
  EXPECT_THAT(message_for({0.2F, 0.5F, 1}, {"--set", "method=natural"}),
              testing::Not(points_to_natural));
}

}  // namespace
}  // namespace warplens::test
