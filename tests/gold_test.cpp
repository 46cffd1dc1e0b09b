// Against the gold images of Udacity's cs344, which may not ship with Warplens. WARPLENS_GOLD names
// their folder.
#include <cmath>
#include <cstdlib>

#include "core/convert.hpp"
#include "engine/compare.hpp"
#include "io/image_files.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

class Gold : public VersionTest {
 protected:
  void SetUp() override {
    if (std::getenv("WARPLENS_GOLD") == nullptr) GTEST_SKIP() << "WARPLENS_GOLD names no folder";
    VersionTest::SetUp();
  }

  static Image load(const char* name) {
    const char* folder = std::getenv("WARPLENS_GOLD");
    return load_image(std::filesystem::path(folder == nullptr ? "" : folder) / name);
  }

  static void expect_gold(const char* input, const char* gold, Tolerance tolerance,
                          const Arguments& arguments = {}) {
    const Image picture = convert(run(load(input), arguments).picture, Format::rgba8);
    EXPECT_EQ(find_mismatch(picture, load(gold), tolerance), std::nullopt);
  }
};

class GoldGrey : public Gold {};
TEST_P(GoldGrey, IsMatched) { expect_gold("cinque_terre.jpg", "grey_gold.png", {.difference = 1}); }
INSTANTIATE_TEST_SUITE_P(Course, GoldGrey, versions("grey"), version_name);

class GoldBlur : public Gold {};
TEST_P(GoldBlur, IsMatched) { expect_gold("cinque_terre.jpg", "blur_gold.png", {.difference = 1}); }
INSTANTIATE_TEST_SUITE_P(Course, GoldBlur, versions("blur"), version_name);

class GoldTonemap : public Gold {};
TEST_P(GoldTonemap, IsMatched) {
  expect_gold("memorial.exr", "tonemap_gold.png", {.difference = 1, .outlier_share = 0.001});
}
INSTANTIATE_TEST_SUITE_P(Course, GoldTonemap, versions("tonemap", true), version_name);

class GoldClone : public Gold {};
TEST_P(GoldClone, IsMatched) {
  expect_gold("clone_destination.png", "clone_gold.png", {.difference = 1},
              {{"source", load("clone_source.png")}});
}
INSTANTIATE_TEST_SUITE_P(Course, GoldClone, versions_of_method("clone", "course"), version_name);

class GoldRedeye : public Gold {};
TEST_P(GoldRedeye, IsMatched) {
  expect_gold("red_eye.jpg", "redeye_gold.png", {},
              {{"method", std::string("course")}, {"template", load("red_eye_template.jpg")}});
}

void expect_both_eyes_and_no_skin(const Image& input, const Image& picture) {
  std::array<int, 3> changed{};  // In the left eye, in the right, and elsewhere.
  for (int y = 0; y < input.size().height; ++y) {
    for (int x = 0; x < input.size().width; ++x) {
      if (rgba_at(input, x, y) == rgba_at(picture, x, y)) continue;
      const bool left = std::hypot(x - 106, y - 248) < 14;
      const bool right = std::hypot(x - 249, y - 233) < 14;
      ++changed.at(left || right ? static_cast<size_t>(right) : 2);
    }
  }
  EXPECT_THAT(changed, testing::ElementsAre(testing::Gt(200), testing::Gt(200), 0));
}

TEST_P(GoldRedeye, PeaksMendsBothEyesAndNoSkin) {
  const Image input = load("red_eye.jpg");
  expect_both_eyes_and_no_skin(input, run(input, {{"method", std::string("peaks")}}).picture);
}

TEST_P(GoldRedeye, AutoFixesBothEyesAndNoSkin) {
  const Image input = load("red_eye.jpg");
  expect_both_eyes_and_no_skin(input, run(input).picture);
}
INSTANTIATE_TEST_SUITE_P(Course, GoldRedeye, versions("redeye", true), version_name);

}  // namespace
}  // namespace warplens::test
