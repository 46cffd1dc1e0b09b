// Red eye's method `auto`: the pyramid, the cascades, the repair and the user's clicks.
#include <cmath>

#include "gui/state/samples.hpp"
#include "redeye/pyramid.hpp"
#include "support/command_line.hpp"
#include "support/drawn_face.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

StepReport fix_eyes(const Image& input, const Arguments& arguments = {},
                    const std::string& version = "cpu-threads") {
  const Report report = runner().run({.input = input,
                                      .device = cuda_device(),
                                      .steps = {{"redeye", version, arguments}},
                                      .results = {.download = true, .illustrate = true}});
  if (!report.done()) throw Error(report.message);
  EXPECT_EQ(report.steps[0].first_finding(), "");
  return report.steps[0];
}

std::vector<Eye> eyes_of(const StepReport& report) {
  return report.summary.eyes.value_or(std::vector<Eye>());
}

/// How many pixels changed further than a pupil's diameter from every eye.
int changed_elsewhere(const Image& before, const Image& after, const std::vector<Eye>& eyes) {
  int changed = 0;
  for (int y = 0; y < before.size().height; ++y) {
    for (int x = 0; x < before.size().width; ++x) {
      const auto is_near = [&](const Eye& eye) {
        return std::hypot(x - eye.x, y - eye.y) < eye.diameter;
      };
      if (rgba_at(before, x, y) != rgba_at(after, x, y) && std::ranges::none_of(eyes, is_near))
        ++changed;
    }
  }
  return changed;
}

void expect_eyes(const std::vector<Eye>& found, const std::vector<Eye>& drawn) {
  ASSERT_EQ(found.size(), drawn.size());
  for (size_t i = 0; i < drawn.size(); ++i) {
    EXPECT_LT(std::hypot(found[i].x - drawn[i].x, found[i].y - drawn[i].y),
              0.15 * drawn[i].diameter);
    EXPECT_NEAR(found[i].diameter, drawn[i].diameter, 0.2 * drawn[i].diameter);
  }
}

class RedeyeSearch : public VersionTest {};

TEST_P(RedeyeSearch, FixesTwoPeopleOfDifferentSizesAsTheReferenceDoes) {
  const std::vector<Face> faces{{.x = 70, .y = 50, .pupil = 6}, {.x = 260, .y = 60, .pupil = 11}};
  const Image input = draw_faces({380, 190}, faces);
  const StepReport report = fix_eyes(input, {}, GetParam()->name);
  expect_eyes(eyes_of(report), eyes_of_faces(faces));
  EXPECT_EQ(report.summary.text, "4 red eyes were fixed.");
  EXPECT_EQ(changed_elsewhere(input, report.picture, eyes_of_faces(faces)), 0);
  EXPECT_EQ(values_of<uint32_t>(report.picture), values_of<uint32_t>(fix_eyes(input).picture));
  std::vector<std::string> stages(report.stages.size());
  std::ranges::transform(report.stages, stages.begin(), &StageTime::name);
  EXPECT_THAT(stages, testing::ElementsAre("pyramid", "match", testing::AnyOf("sort", "select"),
                                           "confirm", "repair"));
}

INSTANTIATE_TEST_SUITE_P(Definition, RedeyeSearch, versions("redeye"), version_name);

TEST(RedeyeAuto, FindsPupilsFrom5To300PixelsAcross) {
  for (const int pupil : {5, 7, 10, 15, 21, 30, 43, 60, 110, 300}) {
    SCOPED_TRACE(pupil);
    const std::vector<Face> faces{{.x = 8.0 * pupil + 0.3, .y = 3.0 * pupil, .pupil = 1.0 * pupil}};
    expect_eyes(eyes_of(fix_eyes(draw_faces({16 * pupil, 6 * pupil}, faces))),
                eyes_of_faces(faces));
  }
}

TEST(RedeyeAuto, ThePupilIsDarkAndNeutralWithItsGlintAndASoftEdge) {
  const std::vector<Face> faces{{.x = 320, .y = 120, .pupil = 40}};
  const Image picture = fix_eyes(draw_faces({640, 240}, faces)).picture;
  const auto x = static_cast<int>(eyes_of_faces(faces)[0].x);
  const Rgba pupil = rgba_at(picture, x - 8, 128);
  EXPECT_LT(pupil[0], 35);
  EXPECT_THAT(pupil, testing::ElementsAre(pupil[0], pupil[0], pupil[0], 255));
  EXPECT_GT(rgba_at(picture, x + 4, 116)[1], 230);
  const int iris = rgba_at(picture, x - 30, 120)[2];
  for (int at = x - 30; at < x - 10; ++at)
    EXPECT_LT(std::abs(rgba_at(picture, at, 120)[2] - rgba_at(picture, at + 1, 120)[2]),
              (iris - pupil[2]) * 2 / 3);
}

TEST(RedeyeAuto, LeavesBrownEyesLipsAndOtherPicturesAlone) {
  std::vector<Image> inputs{
      draw_faces({240, 240}, {{.x = 120, .y = 60, .pupil = 12, .pupil_colour = {15, 12, 12}}}),
      draw_faces({240, 240}, {{.x = 120, .y = 60, .pupil = 12, .pupil_colour = {130, 70, 25}}})};
  for (size_t i = 0; i < 3; ++i) inputs.push_back(gui::samples.at(i).load());
  for (const Image& input : inputs) {
    const StepReport report = fix_eyes(input);
    EXPECT_EQ(report.summary.text, "No red eye was found.");
    EXPECT_EQ(changed_elsewhere(input, report.picture, {}), 0);
  }
}

TEST(RedeyeAuto, FixesTheSample) {
  expect_eyes(eyes_of(fix_eyes(gui::samples[3].load())), {{173, 110, 21}, {315, 131, 18}});
}

TEST(RedeyeAuto, AClickFixesWhatWasMissedAndAnotherKeepsAnEye) {
  const std::vector<Face> faces{{.x = 120, .y = 60, .pupil = 12}};
  const std::vector<Eye> eyes = eyes_of_faces(faces);
  const Image input = draw_faces({400, 200}, faces, {{350, 100, 20}});
  expect_eyes(eyes_of(fix_eyes(input)), eyes);
  for (const char* version : {"cpu-threads", "select"}) {
    const StepReport report =
        fix_eyes(input,
                 {{"fix", Points{{355, 96}, {static_cast<int>(eyes[1].x), 60}, {300, 180}}},
                  {"keep", Points{{static_cast<int>(eyes[0].x) + 3, 62}}}},
                 version);
    expect_eyes(eyes_of(report), {eyes[0], eyes[1], {350, 100, 20}});
    EXPECT_EQ(changed_elsewhere(input, report.picture, {eyes[1], {350, 100, 20}}), 0);
    EXPECT_LT(rgba_at(report.picture, 350, 100)[0], 40);
    EXPECT_EQ(
        report.summary.text,
        "2 red eyes were fixed, and 1 left red as you chose. There is no red pupil at 300,180.");
  }
}

TEST(RedeyeAuto, StrayClicksOnATableOrAFaceChangeNothing) {
  const Image coffee = gui::samples[0].load();
  EXPECT_EQ(changed_elsewhere(
                coffee,
                fix_eyes(coffee, {{"fix", Points{{483, 380}, {60, 60}, {550, 200}}}}).picture, {}),
            0);
  const std::vector<Face> faces{{.x = 120, .y = 60, .pupil = 12}};
  expect_eyes(eyes_of(fix_eyes(draw_faces({240, 240}, faces),
                               {{"fix", Points{{120, 110}, {66, 80}, {60, 130}}}})),
              eyes_of_faces(faces));
}

TEST(RedeyeAuto, AParameterOfTheOlderMethodsChoosesPeaks) {
  const Operation& operation = find_operation("redeye");
  EXPECT_EQ(operation.method_of({}), "auto");
  for (const char* name : {"eye_size", "template", "threshold", "count"})
    EXPECT_EQ(operation.method_of({{name, operation.parameter(name).default_value}}), "peaks");
  EXPECT_EQ(operation.method_of({{"method", std::string("auto")}, {"eye_size", 9}}), "auto");
}

TEST(RedeyePyramid, LevelsLieApartInALegalSheetAtSeededSizes) {
  Random random(14);
  std::vector<Size> sizes{{1, 1}, {16384, 16384}, {max_side, 268}, {268, max_side}};
  for (int i = 0; i < 200; ++i) sizes.push_back({1 + random.below(5000), 1 + random.below(5000)});
  for (const Size size : sizes) {
    const auto pyramid = redeye::Pyramid::lay_out(size.width, size.height);
    ASSERT_LE((Size{pyramid.sheet_width, pyramid.sheet_height}.area()), max_pixels);
    EXPECT_EQ(pyramid.levels[0].top == 0, size.area() < 100'000'000);
    for (int i = 0; i < pyramid.depth; ++i) {
      const redeye::PyramidLevel& one = pyramid.levels[i];
      if (one.top < 0) continue;
      EXPECT_LE(one.left + one.colours.width, pyramid.sheet_width);
      EXPECT_LE(one.top + one.colours.height, pyramid.sheet_height);
      for (int k = 0; k < i; ++k) {
        const redeye::PyramidLevel& other = pyramid.levels[k];
        // Two rectangles that overlap both hold this corner.
        const int x = std::max(one.left, other.left);
        const int y = std::max(one.top, other.top);
        EXPECT_FALSE(one.holds(x, y) && other.holds(x, y));
      }
    }
  }
}

TEST_F(CommandLine, RedeyeSaysAndListsWhatItFixed) {
  EXPECT_THAT(run({"apply", "redeye", photo, "-o", result}).err,
              HasSubstr("No red eye was found."));
  save_image(photo, draw_faces({240, 120}, {{.x = 120, .y = 60, .pupil = 12}}));
  EXPECT_THAT(run({"apply", "redeye", photo, "-o", result}).err,
              HasSubstr("2 red eyes were fixed."));
  const auto listed =
      run_for_json({"apply", "redeye", photo, "-o", result, "--json", "--set", "keep=66,60"})
          .at("results")
          .at(0);
  ASSERT_EQ(listed.at("eyes").size(), 1U);
  EXPECT_NEAR(listed.at("eyes")[0].at("x").get<double>(), 174, 1);
  EXPECT_EQ(listed.at("parameters").at("keep").dump(), "[[66,60]]");
  for (const char* wrong : {"fix=1", "fix=1,2,3", "fix=-1,2", "fix=1,,2", "fix=1.5,2"})
    expect_one_line(run({"apply", "redeye", photo, "-o", result, "--set", wrong}), 2, "X,Y");
}

TEST_F(CommandLine, AJpegWithNoRedEyeIsNotEncodedAgainUnlessAsked) {
  save_image(folder / "in.jpeg", gui::samples[1].load(), {.quality = 70});
  const Words words{"apply", "redeye", folder / "in.jpeg", "-o", folder / "out.jpg"};
  ASSERT_EQ(run(words).exit_code, 0);
  EXPECT_TRUE(read_file(folder / "out.jpg") == read_file(folder / "in.jpeg"));
  Words smaller = words;
  smaller.insert(smaller.end(), {"--quality", "20"});
  ASSERT_EQ(run(smaller).exit_code, 0);
  EXPECT_LT(read_file(folder / "out.jpg").size(), read_file(folder / "in.jpeg").size());
}

TEST_F(CommandLine, ASettingOfAnotherMethodIsPointedOut) {
  EXPECT_THAT(
      run({"apply", "redeye", photo, "-o", result, "--set", "fix=1,1", "--set", "eye_size=9"}).err,
      HasSubstr("fix has no effect with method=peaks"));
}

TEST_F(CommandLine, BatchUsesAScenesClicksOnItsOwnPictureOnly) {
  save_image(photo, draw_faces({240, 120}, {{.x = 120, .y = 60, .pupil = 12}}));
  std::filesystem::copy(photo, folder / "other.png");
  write_file_atomically(folder / "scene.toml",
                        "format = 1\nkind = \"scene\"\nimage = \"photo.png\"\nchain = { op = "
                        "\"redeye\", keep = [66, 60] }\n");
  EXPECT_THAT(run({"batch", folder / "scene.toml", photo, "-o", result}).err,
              HasSubstr("1 red eye was fixed"));
  EXPECT_THAT(run({"batch", folder / "scene.toml", folder / "other.png", "-o", result}).err,
              testing::AllOf(HasSubstr("left out"), HasSubstr("2 red eyes were fixed")));
}

}  // namespace
}  // namespace warplens::test
