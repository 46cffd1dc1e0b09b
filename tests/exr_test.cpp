// EXR files as renderers write them.
#include <ImfRgbaFile.h>

#include "classroom/saved_scene.hpp"
#include "io/files.hpp"
#include "support/command_line.hpp"
#include "support/quadrants.hpp"
#include "support/sample_files.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Exr : public CommandLine {
 protected:
  static cv::Mat light(cv::Size size = {64, 48}) {
    return quadrant_matrix(
        {{{0.5, 0.125, 0}, {0, 0.5, 0.125}, {0.125, 0, 0.5}, {0.25, 0.25, 0.25}}}, CV_32FC3, size);
  }
  static cv::Mat steps() { return quadrant_matrix({{{0.125}, {0.25}, {0.5}, {1}}}, CV_32FC1); }
  static cv::Mat white() { return {48, 64, CV_32FC3, cv::Scalar::all(1)}; }
  static Words rgb(const std::string& prefix = "") {
    return {prefix + "R", prefix + "G", prefix + "B"};
  }

  static void expect_light(const Image& image) {
    expect_quadrants(image, {{{188, 99, 0}, {0, 188, 99}, {99, 0, 188}, {137, 137, 137}}}, 1);
  }
  static void expect_steps(const Image& image) {
    expect_quadrants(image, {{{99, 99, 99}, {137, 137, 137}, {188, 188, 188}, {255, 255, 255}}}, 1);
  }

  LoadedImage written_and_loaded(const std::vector<ExrPart>& parts) {
    write_exr_file(file, parts);
    return load_image_with_info(file);
  }

  void write_render() {
    write_exr_file(file, {{"",
                           {{rgb("View.Albedo."), white()},
                            {rgb("View.Combined."), light()},
                            {{"View.Depth.Z"}, steps()},
                            {{"View.Normal.X", "View.Normal.Y", "View.Normal.Z"}, white()}}}});
  }

  /// Orange light in the top left, and ordinary coverage beside it.
  void write_glow(double alpha) {
    const Quadrants values{{{0.5, 0.125, 0, alpha}, {0, 0.25, 0, 0.5}, {}, {0.25, 0.25, 0.25, 1}}};
    write_exr_file(file, {{"", {{{"R", "G", "B", "A"}, quadrant_matrix(values, CV_32FC4)}}}});
  }

  std::string file = folder / "render.exr";
};

TEST_F(Exr, OneChannelOfAnyNameIsGrey) {
  for (const char* name : {"Y", "Z", "A", "R", "mist.amount"}) {
    const Image image = written_and_loaded({{"", {{{name}, steps()}}}}).image;
    EXPECT_FALSE(image.transparent()) << name;
    expect_steps(image);
  }
}

TEST_F(Exr, ColourIsFoundUnderItsUsualNames) {
  for (const Words& names : {rgb(), rgb("anything."), Words{"r", "g", "b"},
                             Words{"rgba.red", "rgba.green", "rgba.blue"}})
    expect_light(written_and_loaded({{"", {{{"AO.Y"}, steps()}, {names, light()}}}}).image);
}

TEST_F(Exr, ARenderOpensOnItsColourAndListsTheRest) {
  write_render();
  const LoadedImage loaded = load_image_with_info(file);
  expect_light(loaded.image);
  EXPECT_EQ(loaded.info.layer, "View.Combined");
  EXPECT_THAT(loaded.info.layers,
              ElementsAre("View.Albedo", "View.Combined", "View.Depth", "View.Normal"));
  expect_light(decode_image(read_file(file), "from a pipe"));
}

TEST_F(Exr, TheColourMayLieInAnyPart) {
  const LoadedImage loaded = written_and_loaded({{"depth", {{{"Z"}, steps()}}},
                                                 {"diffuse", {{rgb(), white()}}},
                                                 {"beauty", {{rgb(), light()}}},
                                                 {"left", {{rgb("glow."), white()}}},
                                                 {"right", {{rgb("glow."), white()}}}});
  expect_light(loaded.image);
  EXPECT_THAT(loaded.info.layers,
              ElementsAre("depth", "diffuse", "beauty", "left.glow", "right.glow"));
  expect_steps(load_image_with_info(file, "depth").image);
}

TEST_F(Exr, TheCommandPicksALayerOrListsThem) {
  write_render();
  const auto document = run_for_json({"apply", "blur", file, "-o", result, "--set", "radius=0",
                                      "--layer", "View.Depth", "--json"});
  expect_steps(load_image(result));
  EXPECT_EQ(document["results"][0]["layer"], "View.Depth");
  expect_one_line(run({"apply", "grey", file, "-o", result, "--layer", "Z"}), 1,
                  "no layer 'Z'; choose View.Albedo, View.Combined, View.Depth or View.Normal");
  expect_one_line(run({"apply", "grey", photo, "-o", result, "--layer", "Z"}), 1, "only EXR");
}

TEST_F(Exr, ASceneKeepsItsLayer) {
  write_render();
  const std::string scene = folder / "scene.toml";
  save_scene(scene, {.image = file, .layer = "View.Depth", .chain = {{"grey"}}});
  expect_steps(load_scene(scene).picture);
  EXPECT_THAT(run({"batch", scene, file, "-o", result}).err, HasSubstr("add --layer"));
  save_scene(scene, {.image = file, .chain = {{"grey"}}});
  EXPECT_THAT(read_file(scene), testing::Not(HasSubstr("layer")));
  expect_light(load_scene(scene).picture);
}

TEST_F(Exr, ThePictureIsTheDisplayWindow) {
  cv::Mat overscan(648, 64, CV_32FC3, cv::Scalar::all(1));
  light({32, 600}).copyTo(overscan(cv::Rect(16, 12, 32, 600)));
  const Image inner =
      written_and_loaded({{"", {{rgb(), overscan}}, {-16, -12}, cv::Rect(0, 0, 32, 600)}}).image;
  EXPECT_EQ(inner.size(), (Size{32, 600}));
  expect_light(inner);
  EXPECT_EQ(inner.view<float4>().at(31, 599).x, 0.25F);

  const Image outer =
      written_and_loaded({{"", {{rgb(), white()}}, {74, 58}, cv::Rect(10, 10, 128, 96)}}).image;
  expect_quadrants(outer, {{{}, {}, {}, {255, 255, 255}}}, 0);
}

TEST_F(Exr, ASizePastTheLimitsIsRefusedFromTheHeader) {
  write_exr_file(file, {{"", {{rgb(), white()}}, {}, cv::Rect(0, 0, 70000, 70000)}});
  EXPECT_THAT([&] { load_image(file); }, ThrowsMessage<Error>(HasSubstr("past the limits")));
}

TEST_F(Exr, OtherPrimariesBecomeThoseOfSrgb) {
  const cv::Mat red(2, 2, CV_32FC3, {10, 0, 0});
  const float4 found =
      written_and_loaded({{.name = "", .layers = {{rgb(), red}}, .has_bt2020_primaries = true}})
          .image.view<float4>()
          .at(0, 0);
  // The matrix of ITU-R BT.2407.
  EXPECT_NEAR(found.x, 16.605, 0.01);
  EXPECT_NEAR(found.y, -1.246, 0.01);
  EXPECT_NEAR(found.z, -0.182, 0.01);
}

TEST_F(Exr, LuminanceAndChromaGiveColour) {
  {
    const std::vector<Imf::Rgba> pixels(size_t{64} * 48, {0.5F, 0.25F, 0.125F});
    Imf::RgbaOutputFile output(file.c_str(), 64, 48, Imf::WRITE_YC);
    output.setFrameBuffer(pixels.data(), 1, 64);
    output.writePixels(48);
  }
  expect_quadrant(load_image(file), 3, {188, 137, 99}, 3);
}

TEST_F(Exr, LightWithNoAlphaShows) {
  write_glow(0);
  ASSERT_EQ(run({"apply", "tonemap", file, "-o", result}).exit_code, 0);
  const auto [red, green, blue, alpha] = quadrant_of(load_image(result), 0);
  EXPECT_TRUE(red > green + 50 && green > blue + 50) << red << ' ' << green << ' ' << blue;
  EXPECT_GE(alpha, 127);
  EXPECT_EQ(quadrant_of(load_image(result), 1)[3], 128);
  EXPECT_EQ(quadrant_of(load_image(result), 2)[3], 0);
}

TEST_F(Exr, AGlowKeepsItsLightThroughEightBits) {
  for (const double alpha : {0.0, 0.0625, 0.25}) {
    write_glow(alpha);
    ASSERT_EQ(run({"apply", "transpose", file, "-o", folder / "out.exr"}).exit_code, 0);
    const float4 found = load_image(folder / "out.exr").view<float4>().at(0, 0);
    EXPECT_NEAR(found.x * found.w, 0.5, 0.01) << alpha;
    EXPECT_NEAR(found.y * found.w, 0.125, 0.01) << alpha;
  }
}

TEST_F(Exr, TheToneMapKeepsTheMatteOfABrightObject) {
  write_exr_file(file,
                 {{"", {{{"R", "G", "B", "A"}, cv::Mat(4, 4, CV_32FC4, {40, 20, 10, 0.25})}}}});
  ASSERT_EQ(run({"apply", "tonemap", file, "-o", result}).exit_code, 0);
  EXPECT_EQ(quadrant_of(load_image(result), 0)[3], 64);
}

TEST_F(Exr, OnlyLightAboveWhiteIsSaidToBeClipped) {
  const Words command{"apply", "blur", file, "-o", result, "--device", "cpu"};
  write_exr_file(file, {{"", {{rgb(), white()}}}});
  expect_one_line(run(command), 0, "wrote");
  write_exr_file(file, {{"", {{rgb(), 3 * light()}}}});
  EXPECT_THAT(run(command).err, HasSubstr("HDR light was clipped"));
}

TEST_F(Exr, NoTemporaryFolderIsNeeded) {
  const Words nowhere{"OPENCV_TEMP_PATH=" + folder / "missing", "TMPDIR=" + folder / "missing"};
  EXPECT_EQ(run({"apply", "grey", photo, "-o", file, "--device", "cpu"}, nowhere).exit_code, 0);
  EXPECT_EQ(run({"apply", "grey", file, "-o", result, "--device", "cpu"}, nowhere).exit_code, 0);
}

}  // namespace
}  // namespace warplens::test
