// A scene over a folder, from the command line.
#include "io/files.hpp"
#include "support/command_line.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class Batch : public CommandLine {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder / "in/below");
    save_image(folder / "in/b.png", random_bits<Format::rgba8>({21, 13}, 1));
    save_image(folder / "in/A photo.JPG", rgba_image({8, 8}, {{255, 0, 0, 255}}));
    write_scene(R"([{ op = "blur", kernel = "separable", radius = 2 }, { op = "transpose" }])");
  }

  void write_scene(const std::string& chain) const {
    write_file_atomically(
        scene, "format = 1\nkind = \"scene\"\nimage = \"long gone.png\"\nchain = " + chain);
  }

  std::string scene = folder / "scene.toml";
};

TEST_F(Batch, GivesWhatItsStepsGiveOneByOneAndCountsItsFiles) {
  const Outcome outcome =
      run({"batch", scene, folder / "in", "-o", folder / "out", "--device", "cpu"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("blur separable needs a GPU, so cpu-threads takes its place"));
  EXPECT_THAT(outcome.err, HasSubstr("[1/2] wrote " + folder / "out/A photo.JPG"));
  EXPECT_THAT(outcome.err, HasSubstr("[2/2] wrote " + folder / "out/b.png"));

  run({"apply", "blur", folder / "in/b.png", "-o", photo, "--set", "radius=2", "--device", "cpu"});
  run({"apply", "transpose", photo, "-o", result});
  EXPECT_EQ(read_file(folder / "out/b.png"), read_file(result));
}

TEST_F(Batch, KeepsItsVersionsWhereCudaRunsAndReportsEachStep) {
  const auto results = run_for_json({"batch", scene, folder / "in", "-o", folder / "out", "--json",
                                     "--check", "--device", any_device().is_gpu() ? "cuda" : "sim"})
                           .at("results");
  ASSERT_EQ(results.size(), 2U);
  const auto& steps = results[1].at("steps");
  EXPECT_EQ(steps.at(0).at("version"), "separable");
  EXPECT_EQ(steps.at(1).at("version"), "prefetch");
  EXPECT_EQ(steps.at(1).at("correct"), true);
  for (const auto& transfer : steps[0].at("transfers")) EXPECT_NE(transfer.at("name"), "download");
  for (const auto& transfer : steps[1].at("transfers")) EXPECT_NE(transfer.at("name"), "upload");
}

TEST_F(Batch, ABadFileCostsOnlyItsOwnResult) {
  write_file_atomically(folder / "in/a.png", "no picture");
  const Outcome outcome = run({"batch", scene, folder / "in", "-o", folder / "out"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("1 of 3 failed"));
  EXPECT_EQ(load_image(folder / "out/b.png").size(), (Size{13, 21}));
}

TEST_F(Batch, WhatCannotBeDoneIsRefusedBeforeAnythingIsWritten) {
  const std::string before = read_file(folder / "in/b.png");
  EXPECT_THAT(run({"batch", scene, folder / "in", "-o", folder / "in"}).err,
              HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(folder / "in/b.png"), before);

  const Words words{"batch", scene, folder / "in/below", "-o", folder / "out"};
  write_scene(R"({ op = "grey" })");
  expect_one_line(run(words), 1, "holds no images");
  write_scene(R"({ op = "sort" })");
  expect_one_line(run(words), 1, "ends in sort");
  write_scene(R"({ op = "blur", radius = 99 })");
  expect_one_line(run(words), 1, scene + ", line 4: radius must be");
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
  expect_one_line(run({"--lesson", "99"}), 2, "no lesson 99");
  expect_one_line(run({scene, "--op", "grey"}), 2, "its own chain");
}

}  // namespace
}  // namespace warplens::test
