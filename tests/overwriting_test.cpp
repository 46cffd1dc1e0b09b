// No command replaces a file that it reads, unless it is told to.
#include "support/command_line.hpp"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;

class Overwriting : public CommandLine {
 protected:
  Overwriting() {
    save_image(patch, random_bits<Format::rgba8>({9, 9}, 1));
    patch_bytes_ = read_file(patch);
  }

  void expect_refusal(const Words& words) const {
    expect_one_line(run(words), 2, "is an input");
    EXPECT_EQ(read_file(patch), patch_bytes_);
  }

  std::string patch = folder / "patch.png";

 private:
  std::string patch_bytes_;
};

TEST_F(Overwriting, AnImageParameterIsProtectedUnderAnySpellingOrLink) {
  fs::create_symlink(patch, folder / "symbolic.png");
  fs::create_hard_link(patch, folder / "hard.png");
  fs::create_directory_symlink(folder.path(), folder / "linked");
  for (const char* name : {"patch.png", "./patch.png", "new/../patch.png", "symbolic.png",
                           "hard.png", "linked/patch.png"}) {
    expect_refusal({"apply", "clone", photo, "--set", "source=" + patch, "-o", folder / name});
  }
  expect_refusal({"apply", "redeye", photo, "--set", "method=peaks", "--set",
                  "template=" + folder / "symbolic.png", "-o", patch});
}

TEST_F(Overwriting, ItIsReplacedWhenThatIsAskedFor) {
  const Outcome outcome =
      run({"apply", "clone", photo, "--set", "source=" + patch, "-o", patch, "--overwrite"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(load_image(patch).size(), (Size{40, 30}));
}

TEST_F(Overwriting, TheFilesOfASceneAreProtected) {
  const std::string scene = folder / "scene.toml";
  write_file_atomically(
      scene, "format = 1\nkind = \"scene\"\nchain = { op = \"clone\", source = \"patch.png\" }\n");
  fs::create_directory(folder / "in");
  fs::copy(photo, folder / "in/patch.png");
  expect_refusal({"batch", scene, folder / "in", "-o", folder.path()});
  fs::create_symlink(scene, result);
  expect_refusal({"batch", scene, photo, "-o", result});
  expect_refusal({scene, "--screenshot", patch});
}

TEST_F(Overwriting, AScreenshotDoesNotReplaceWhatItShows) {
  expect_refusal({patch, "--screenshot", patch});
  expect_refusal({photo, "--op", "clone", "--set", "source=" + patch, "--screenshot", patch});
}

}  // namespace
}  // namespace warplens::test
