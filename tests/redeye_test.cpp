// The definition of redeye's match and of its methods peaks and course, on cases that can be worked
// out by hand and on the samples.
#include "gui/state/samples.hpp"
#include "io/resample.hpp"
#include "redeye/eye_template.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

class Redeye : public VersionTest {
 protected:
  const Arguments peaks{{"method", std::string("peaks")}};
};

int changed_pixels(const Image& before, const Image& after, int left, int top, Size size) {
  const auto was = values_of<uint32_t>(crop(before, left, top, size));
  const auto is = values_of<uint32_t>(crop(after, left, top, size));
  int changed = 0;
  for (size_t i = 0; i < was.size(); ++i) changed += was[i] != is[i] ? 1 : 0;
  return changed;
}

int changed_pixels(const Image& before, const Image& after) {
  return changed_pixels(before, after, 0, 0, before.size());
}

TEST_P(Redeye, ScoresTheProductOfThreeCorrelations) {
  // The windows are flat, rising, like the template, falling and flat: 0, -1/2, 1, -1/2 and 0 a
  // channel.
  const StepReport report =
      run(greys({5, 1}, {10, 10, 70, 10, 10}), {{"template", greys({3, 1}, {0, 200, 0})}});
  EXPECT_THAT(values_of<float>(report.outputs[1]),
              testing::Pointwise(testing::FloatNear(1e-6F), {0.0F, -0.125F, 1.0F, -0.125F, 0.0F}));
}

TEST_P(Redeye, AnEvenTemplateEndsNearerTheCentreOnTheRight) {
  const StepReport report = run(greys({4, 1}, {0, 0, 9, 9}), {{"template", greys({2, 1}, {1, 2})}});
  EXPECT_THAT(values_of<float>(report.outputs[1]),
              testing::Pointwise(testing::FloatNear(1e-6F), {0.0F, 0.0F, 1.0F, 0.0F}));
}

TEST_P(Redeye, CourseMendsABoxAroundTheLastOfEqualScores) {
  const Image input = rgba_image({30, 25}, {{200, 10, 21, 255}});
  const Image picture = run(input, {{"method", std::string("course")}, {"count", 1}}).picture;
  EXPECT_EQ(rgba_at(picture, 20, 15), (Rgba{15, 10, 21, 255}));
  EXPECT_EQ(changed_pixels(input, picture), 10 * 10);
}

TEST_P(Redeye, PeaksMendsBothPaintedEyesAndNothingElse) {
  const Image input = gui::samples[3].load();
  const Image picture = run(input, peaks).picture;
  const int left_eye = changed_pixels(input, picture, 160, 97, {27, 27});
  const int right_eye = changed_pixels(input, picture, 303, 119, {24, 24});
  EXPECT_GT(left_eye, 280);
  EXPECT_GT(right_eye, 190);
  EXPECT_EQ(changed_pixels(input, picture), left_eye + right_eye);
}

TEST_P(Redeye, PeaksHeedsCountAndThreshold) {
  const Image input = crop(gui::samples[3].load(), 130, 80, {220, 80});
  const int both = changed_pixels(input, run(input, peaks).picture);
  const int one = changed_pixels(input, run(input, {{"count", 1}}).picture);
  EXPECT_GT(one, 0);
  EXPECT_LT(one, both - 100);
  EXPECT_EQ(changed_pixels(input, run(input, {{"threshold", 0.9}}).picture), 0);
}

TEST_P(Redeye, PeaksWorksWithABoxThatIsOffCentre) {
  const Image input = crop(gui::samples[3].load(), 130, 80, {220, 80});
  const Image picture = run(input, {{"template", crop(input, 30, 6, {44, 38})}}).picture;
  EXPECT_GT(changed_pixels(input, picture, 30, 17, {27, 27}), 280);
}

TEST_P(Redeye, PeaksLeavesPhotosWithoutRedEyesAlone) {
  for (size_t i = 0; i < 3; ++i) {
    const Image input = gui::samples.at(i).load();
    EXPECT_EQ(changed_pixels(input, run(input, peaks).picture), 0) << gui::samples.at(i).file;
  }
}

TEST_P(Redeye, KeepsAlpha) {
  const Image picture =
      run(rgba_image({1, 1}, {{200, 10, 20, 77}}), {{"method", std::string("course")}}).picture;
  EXPECT_TRUE(picture.transparent());
  EXPECT_EQ(rgba_at(picture, 0, 0), (Rgba{15, 10, 20, 77}));
}

INSTANTIATE_TEST_SUITE_P(Definition, Redeye, versions("redeye"), version_name);

TEST(RedeyeKeys, SortAsTheScoresDo) {
  std::vector<unsigned> keys;
  for (const float score : {-1.0F, -0.5F, -1e-30F, 0.0F, 1e-30F, 0.5F, 1.0F})
    keys.push_back(redeye::sort_key(score));
  EXPECT_EQ(std::ranges::adjacent_find(keys, std::greater_equal()), keys.end());
  EXPECT_EQ(redeye::sort_key(-0.0F), redeye::sort_key(0.0F));
}

TEST(RedeyeTemplate, ThePupilOfADrawnEyeIsFoundAgain) {
  const Image eye = redeye::draw_eye(21);
  EXPECT_EQ(eye.size(), (Size{41, 41}));
  EXPECT_NEAR(redeye::find_pupil(eye.view<const uchar4>()).size, 21, 1);
}

}  // namespace
}  // namespace warplens::test
