// Plain files in the window's state, and the passes that fill in a simulated picture.
#include "support/plain_files.hpp"
#include "support/playground_test.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class PlainFilesInTheWindow : public PlaygroundTest {
 protected:
  void SetUp() override {
    document.chain.choose_device(cuda_device());
    open_picture({40, 30});
  }

  void open_picture(Size size) {
    save_image(folder / "photo.bmp",
               rgba_image(size, {{100, 0, 0, 255}, {0, 0, 200, 255}, {9, 9, 9, 255}}));
    playground.loader.open({folder / "photo.bmp"});
    settle();
  }

  void save_and_run(const std::string& text) {
    write_file_atomically(file, text);
    playground.source_files.open(file);
    until([&] {
      return playground.source_files.current()->text == text &&
             !playground.source_files.is_building() && runs.is_settled();
    });
  }

  std::string file = folder / "idea.cu";
};

TEST_F(PlainFilesInTheWindow, ASaveMayChangeTheControlsAndTheKernels) {
  save_and_run(brighten_file());
  document.chain.set_argument("amount", 2.0);
  settle();
  EXPECT_EQ(rgba_at(runs.result()->picture, 0, 0)[0], 200);
  EXPECT_EQ(runs.describe_build_change(), "");

  std::string text = brighten_file("int amount /* 0..1 = 0 */");
  text.insert(text.rfind('}'),
              "__shared__ volatile int s[1024]; s[threadIdx.y * blockDim.x + threadIdx.x] = 1;");
  save_and_run(text);
  EXPECT_EQ(rgba_at(runs.result()->picture, 0, 0)[0], 0);
  EXPECT_THAT(runs.describe_build_change(), HasSubstr("shared memory 0 bytes → 4096 bytes"));

  save_and_run(plain_kernel("other(float* out, int width, int height)", "out[i] = 1;"));
  EXPECT_EQ(runs.result()->step.version, "other");
  playground.undo();
  settle();
  EXPECT_EQ(runs.run_problem(), "");
}

TEST_F(PlainFilesInTheWindow, ALessonWaitsForConsent) {
  write_file_atomically(file, brighten_file());
  write_file_atomically(folder / "lesson.toml",
                        "format = 1\nkind = \"lesson\"\ntitle = \"T\"\n[[step]]\ntitle = \"S\"\n"
                        "text = \"T\"\nchain = { op = \"idea.cu\", amount = 0 }\n");
  gui::Classroom classroom(playground);
  for (const bool allows : {false, true}) {
    classroom.open({folder / "lesson.toml"});
    settle();
    ASSERT_TRUE(classroom.pending_consent());
    EXPECT_EQ(document.chain.operation().name, "blur");
    classroom.answer_consent(allows);
    settle();
    EXPECT_EQ(classroom.lesson() != nullptr, allows) << playground.window.notice.message();
  }
  EXPECT_EQ(rgba_at(runs.result()->picture, 9, 9)[0], 0);
  EXPECT_TRUE(playground.source_files.paths().contains(file));
}

TEST_F(PlainFilesInTheWindow, AClockMovesThePictureUntilItIsPaused) {
  document.chain.choose_operation("plasma");
  settle();
  const int before = pictures_shown();
  until([&] { return pictures_shown() > before + 3; });
  playground.window.timing.playback.pause(document.chain);
  settle();
  EXPECT_GT(to_number(runs.result()->step.arguments.at("seconds")), 0);
  EXPECT_FALSE(runs.is_animated());
}

TEST_F(PlainFilesInTheWindow, ASaveWaitsForTheFullSize) {
  open_picture({1600, 1200});
  document.chain.choose_device(Device::simulator());
  document.chain.choose_version(find_version("blur", "naive"));
  // On a slow machine, the version before this one was reduced too.
  until([&] { return runs.is_reduced() && runs.result()->step.version == "naive"; });
  EXPECT_LT(to_number(runs.result()->step.arguments.at("sigma")), 2) << "or it looks too wide";
  playground.save_result(folder / "saved.bmp");
  until([&] { return std::filesystem::exists(folder / "saved.bmp"); });
  EXPECT_EQ(load_image(folder / "saved.bmp").size(), (Size{1600, 1200}));
  EXPECT_EQ(runs.result()->step.arguments.at("sigma"), Value(2.0));
}

}  // namespace
}  // namespace warplens::test
