// The definitions of the filters but redeye, on cases that can be worked out by hand.
#include <cmath>
#include <numbers>

#include "engine/compare.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class Grey : public VersionTest {};

TEST_P(Grey, WeighsTheChannelsAndRoundsToNearest) {
  const Image input = rgba_image(
      {5, 1},
      {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}, {0, 1, 0, 255}});
  // 76.245, 149.685, 29.07, 255 and 0.587.
  EXPECT_THAT(values_of<uint8_t>(run(input).picture), ElementsAre(76, 150, 29, 255, 1));
}

TEST_P(Grey, KeepsAlpha) {
  const Image picture = run(rgba_image({2, 1}, {{255, 0, 0, 40}, {0, 255, 0, 255}})).picture;
  EXPECT_TRUE(picture.transparent());
  EXPECT_EQ(rgba_at(picture, 0, 0), (Rgba{76, 76, 76, 40}));
}

INSTANTIATE_TEST_SUITE_P(Definition, Grey, versions("grey"), version_name);

class Blur : public VersionTest {};

// With this sigma a neighbour weighs half, so a line of weights is 1/4, 1/2, 1/4.
Arguments binomial() { return {{"radius", 1}, {"sigma", 1 / std::sqrt(2 * std::numbers::ln2)}}; }

std::vector<int> reds_of(const Image& picture) {
  std::vector<int> reds;
  for (const uchar4 pixel : values_of<uchar4>(picture)) reds.push_back(pixel.x);
  return reds;
}

TEST_P(Blur, SpreadsAPointIntoTheWeights) {
  const Image input = rgba_image({3, 3}, {{0, 0, 0, 255}});
  input.view<uchar4>().at(1, 1).x = 160;
  EXPECT_THAT(reds_of(run(input, binomial()).picture),
              ElementsAre(10, 20, 10, 20, 40, 20, 10, 20, 10));
}

TEST_P(Blur, RepeatsEdgePixels) {
  const Image input = rgba_image({3, 1}, {{200, 0, 0, 255}, {0, 0, 0, 255}, {40, 0, 0, 255}});
  EXPECT_THAT(reds_of(run(input, binomial()).picture), ElementsAre(150, 60, 30));
}

TEST_P(Blur, LeavesAFlatImageAsItIs) {
  const Image input = rgba_image({40, 30}, {{255, 1, 127, 255}});
  for (const int radius : {0, 4, 17}) {
    const Image picture = run(input, {{"radius", radius}, {"sigma", 9.0}}).picture;
    EXPECT_EQ(values_of<uint32_t>(picture), values_of<uint32_t>(input)) << radius;
  }
}

TEST_P(Blur, TakesNoColourFromInvisiblePixels) {
  const Image picture =
      run(rgba_image({2, 1}, {{255, 0, 0, 255}, {0, 255, 0, 0}}), binomial()).picture;
  EXPECT_EQ(rgba_at(picture, 0, 0), (Rgba{255, 0, 0, 191}));
  EXPECT_EQ(rgba_at(picture, 1, 0), (Rgba{255, 0, 0, 64}));
}

INSTANTIATE_TEST_SUITE_P(Definition, Blur, versions("blur"), version_name);

class Tonemap : public VersionTest {
 protected:
  static Image map(const std::vector<float4>& pixels) {
    return run(image_of({static_cast<int>(pixels.size()), 1}, Format::rgba32f, pixels)).picture;
  }
  static float4 light(float level) { return {level, level, level, 1}; }
};

TEST_P(Tonemap, GivesEachPixelTheShareOfThoseThatAreDarker) {
  // 2, 0, 3 and 1 pixels are darker, and the exclusive sum ends at 3.
  EXPECT_THAT(reds_of(map({light(10), light(0.1F), light(1000), light(1)})),
              ElementsAre(170, 0, 255, 85));
}

TEST_P(Tonemap, MapsOneLuminanceToAHalfAndKeepsHue) {
  EXPECT_THAT(reds_of(map({light(7), light(7)})), Each(testing::AnyOf(127, 128)));
  // Y = 0.2126 + 0.7152 * 2 + 0.0722 * 4 = 1.9318, and 127.5 / Y = 66.0.
  EXPECT_EQ(rgba_at(map({{1, 2, 4, 1}}), 0, 0), (Rgba{66, 132, 255, 255}));
}

TEST_P(Tonemap, OddSamplesSpoilNothing) {
  const Image picture =
      map({{NAN, -1, -INFINITY, 1}, {0, INFINITY, 0, 1}, light(1), light(10), light(100)});
  EXPECT_EQ(rgba_at(picture, 0, 0), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(rgba_at(picture, 1, 0), (Rgba{255, 255, 255, 255}));
  EXPECT_THAT(reds_of(picture), ElementsAre(0, 255, 85, 170, 255));
  EXPECT_THAT(reds_of(map({light(INFINITY), light(INFINITY)})), Each(255));
}

TEST_P(Tonemap, LinearisesBytesAndKeepsAlpha) {
  // sRGB 188 is 0.5029, so Y = 0.2126 + 0.7874 * 0.5029 = 0.6086 and 127.5 / Y = 209.5.
  const Rgba pixel = rgba_at(run(rgba_image({1, 1}, {{255, 188, 188, 9}})).picture, 0, 0);
  EXPECT_THAT(pixel, ElementsAre(testing::AnyOf(209, 210), 105, 105, 9));
}

INSTANTIATE_TEST_SUITE_P(Definition, Tonemap, versions("tonemap"), version_name);

TEST(FiltersOfBytes, TakeOddLightAsBlackOrWhite) {
  const auto picture_of = [](const Operation& filter, float4 first) {
    const Image input = image_of<float4>({11, 7}, Format::rgba32f,
                                         {first, {0.2F, 0.5F, 0.1F, 1}, {0.9F, 0.1F, 0.3F, 1}});
    return run_step(input, {filter.name}).picture;
  };
  for (const Operation& filter : operations()) {
    if (filter.role != Operation::Role::filter || filter.name == "tonemap") continue;
    EXPECT_TRUE(
        are_identical(picture_of(filter, {NAN, INFINITY, -1, 1}), picture_of(filter, {0, 1, 0, 1})))
        << filter.name;
  }
}

class Sobel : public VersionTest {};

TEST_P(Sobel, GivesAStepItsHeightOnBothSidesAndAPointItsDiagonals) {
  const uchar4 dark{20, 20, 20, 255};
  const uchar4 light{120, 120, 120, 255};
  EXPECT_THAT(values_of<uint8_t>(
                  run(rgba_image({4, 1}, {dark, dark, light, light}), {{"gain", 1.0}}).picture),
              testing::ElementsAre(0, 100, 100, 0));
  const Image point = rgba_image({3, 3}, {dark, dark, dark, dark, light, dark, dark, dark, dark});
  EXPECT_THAT(values_of<uint8_t>(run(point, {{"gain", 2.0}}).picture),
              testing::ElementsAre(71, 100, 71, 100, 0, 100, 71, 100, 71));
}

INSTANTIATE_TEST_SUITE_P(Definition, Sobel, versions("sobel"), version_name);

class Transpose : public VersionTest {};

TEST_P(Transpose, SwapsRowsAndColumns) {
  const Image picture = run(image_of<uint32_t>({3, 2}, Format::rgba8, {1, 2, 3, 4, 5, 6})).picture;
  EXPECT_EQ(picture.size(), (Size{2, 3}));
  EXPECT_THAT(values_of<uint32_t>(picture), ElementsAre(1, 4, 2, 5, 3, 6));
}

INSTANTIATE_TEST_SUITE_P(Definition, Transpose, versions("transpose", true), version_name);

class Clone : public VersionTest {
 protected:
  /// The red of the middle row, after a source of 4x3 with two interior pixels is pasted on a flat
  /// 100.
  static std::vector<int> paste(const Image& source, int iterations, Point offset = {1, 0}) {
    const Image picture = run(rgba_image({6, 3}, {{100, 0, 0, 255}}),
                              {{"source", source}, {"offset", offset}, {"iterations", iterations}})
                              .picture;
    const std::vector<int> reds = reds_of(picture);
    return {reds.begin() + 6, reds.begin() + 12};
  }
};

TEST_P(Clone, SweepsFromTheSourceTowardsItsDetailOnThePicture) {
  const Image source = rgba_image({4, 3}, {{20, 0, 0, 255}});
  source.view<uchar4>().at(1, 1).x = 60;
  EXPECT_THAT(paste(source, 0), ElementsAre(100, 100, 60, 20, 100, 100));
  // (300 + 20 + 4 * 60 - 80) / 4, and (300 + 60 + 4 * 20 - 120) / 4.
  EXPECT_THAT(paste(source, 1), ElementsAre(100, 100, 120, 80, 100, 100));
  EXPECT_THAT(paste(source, 50), ElementsAre(100, 100, 140, 100, 100, 100));
  // A pixel on the picture's edge is not interior.
  EXPECT_THAT(paste(source, 0, {-1, 0}), ElementsAre(100, 20, 100, 100, 100, 100));
}

TEST_P(Clone, AnEmptyMaskChangesNothing) {
  EXPECT_THAT(paste(rgba_image({4, 3}, {{255, 255, 255, 255}}), 0), Each(100));
  EXPECT_THAT(paste(rgba_image({4, 3}, {{9, 9, 9, 0}}), 0), Each(100));
}

INSTANTIATE_TEST_SUITE_P(Definition, Clone, versions_of_method("clone", "course"), version_name);

}  // namespace
}  // namespace warplens::test
