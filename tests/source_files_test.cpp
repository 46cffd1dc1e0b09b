// The user's CUDA files in the window: recovery of unsaved text, and building for another card.
#include "engine/remote_gpus.hpp"
#include "support/machine_code.hpp"
#include "support/own_kernels.hpp"
#include "support/playground_test.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class Recovery : public PlaygroundTest {
 protected:
  Recovery() { write_file_atomically(path, saved); }

  // Nothing here needs a build. The variable must outlast the playground's threads, which read it.
  static void SetUpTestSuite() { no_compiler.emplace("WARPLENS_NVCC", "false"); }
  static void TearDownTestSuite() { no_compiler.reset(); }
  static inline std::optional<ScopedVariable> no_compiler;

  /// As a window does that is killed.
  void abandon(const std::string& text) const {
    gui::RecoveryCopy::create().write({path, revision_of(saved), text});
  }

  [[nodiscard]] std::vector<std::string> stored_copies() const {
    std::vector<std::string> copies;
    std::error_code changing;
    for (const auto& entry :
         std::filesystem::directory_iterator(folder / "state/warplens/recovery", changing)) {
      if (exists(entry.path() / "unsaved.txt", changing))
        copies.push_back(entry.path() / "unsaved.txt");
    }
    return copies;
  }

  std::string path = folder / "my \"caf\xe9\"\n.cu";
  std::string saved = "// Saved.\n";
  std::string typed = "\n// Typed, in Latin-1: \xe9\r\n";
  gui::SourceFiles& files = playground.source_files;
};

TEST_F(Recovery, ACopyFollowsTheTypingIsNotOfferedToAnotherWindowAndGoesWithASave) {
  files.open(path);
  files.current()->text = "first";
  until([&] { return !stored_copies().empty(); });
  files.current()->text = typed;
  until([&] { return read_file(stored_copies().at(0)).ends_with(typed); });

  const auto other = another_playground();
  other->source_files.look_for_unsaved_text();
  EXPECT_EQ(other->source_files.recovered(), nullptr);

  files.save();
  until([&] { return stored_copies().empty(); });
  EXPECT_EQ(read_file(path), typed);
}

TEST_F(Recovery, RestoredTextIsUnsavedAndStillHasItsCopy) {
  abandon(typed);
  files.look_for_unsaved_text();
  ASSERT_NE(files.recovered(), nullptr);
  files.restore_recovered();
  settle();
  EXPECT_EQ(files.current()->text, typed);
  EXPECT_EQ(read_file(path), saved);
  EXPECT_EQ(stored_copies().size(), 1U);
}

TEST_F(Recovery, ItNeverReplacesNewerText) {
  abandon(typed);
  write_file_atomically(path, "// Newer.\n");
  files.look_for_unsaved_text();
  files.restore_recovered();
  EXPECT_THAT(playground.window.notice.message(), HasSubstr("has changed since"));
  EXPECT_THAT(files.current()->name(), testing::EndsWith("-unsaved-1.cu"));
  EXPECT_EQ(read_file(files.current()->path()), typed);
  EXPECT_EQ(read_file(path), "// Newer.\n");
}

TEST_F(Recovery, OnlyDiscardingDeletesText) {
  abandon(typed);
  abandon(saved);  // There is nothing to recover.
  files.look_for_unsaved_text();
  files.postpone_recovered();
  EXPECT_EQ(files.recovered(), nullptr);
  ASSERT_EQ(stored_copies().size(), 1U);
  files.look_for_unsaved_text();
  files.discard_recovered();
  EXPECT_THAT(stored_copies(), testing::IsEmpty());
}

TEST_F(Recovery, ACopyOfFormatOneOpensAndALaterOneIsLeftAlone) {
  abandon(typed);
  const std::string copy = stored_copies().at(0);
  write_file_atomically(copy, "format 2\n");
  files.look_for_unsaved_text();
  EXPECT_EQ(files.recovered(), nullptr);
  EXPECT_THAT(playground.window.notice.message(), HasSubstr(copy));
  write_file_atomically(copy, "format 1 7 \"/a b/c.cu\"\ntext\n");
  files.look_for_unsaved_text();
  ASSERT_NE(files.recovered(), nullptr);
  EXPECT_EQ(files.recovered()->unsaved, (gui::UnsavedText{"/a b/c.cu", 7, "text\n"}));
}

class OwnKernelsInTheWindow : public PlaygroundTest {};

// No run is submitted, so the host is never contacted.
TEST_F(OwnKernelsInTheWindow, AChangeOfDeviceRebuildsOneWithoutChoosingIt) {
  const auto build = [&] {
    wait_until([&] {
      playground.begin_frame();
      return !playground.source_files.is_building();
    });
    return capability_of_machine_code(find_version("blur", "mine.cu").user_code->library);
  };
  write_file_atomically(folder / "mine.cu", blur_copy());
  playground.source_files.open(folder / "mine.cu");
  EXPECT_NE(build(), 86);
  EXPECT_EQ(document.chain.version().name, "mine.cu");

  const Device laptop = remote_device("laptop.invalid");
  note_remote_gpu(laptop, {.device = {}, .name = "card", .capability = 86});
  document.chain.choose_version(find_version("blur", "naive"));
  document.chain.choose_device(laptop);
  EXPECT_EQ(build(), 86);
  EXPECT_EQ(document.chain.version().name, "naive");
}

}  // namespace
}  // namespace warplens::test
