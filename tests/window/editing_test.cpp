// Editing a kernel in the window.
#include <csignal>
#include <format>

#include "support/own_kernels.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class WindowEditing : public WindowTest {
 protected:
  WindowEditing() { screen = "1280x720"; }

  [[nodiscard]] const gui::SourceFile& file() const { return *source_files().current(); }

  void await_run() {
    until("the build and its run", [&] { return !file().is_building() && runs().is_settled(); });
    draw_frames(3);
  }

  /// As another editor does.
  void rewrite(const std::string& text) {
    write_file_atomically(path, text);
    until("the file to be read", [&] { return file().text == text; });
    await_run();
  }

  void open_copy(std::optional<Device> device = {}) {
    write_file_atomically(path, blur_copy());
    start({.files = {path}, .device = device, .step = {}, .window_size = {}});
    await_run();
  }

  void type_at_start(const std::string& words) {
    click("editor");
    xdotool({"keydown", "ctrl"});
    press("Home");
    xdotool({"keyup", "ctrl"});
    xdotool({"type", "--delay", "20", words});
  }

  void expect_recovery() {
    rewrite(blur_copy() + "// " + std::to_string(++recoveries_));
    EXPECT_EQ(runs().run_problem(), "");
    EXPECT_TRUE(shown().verdict.correct());
    EXPECT_FALSE(sees("stale"));
  }

  std::string path = folder / "mine.cu";

 private:
  int recoveries_ = 0;
};

TEST_F(WindowEditing, ACopyIsEditedSavedRunAndRanked) {
  start({.files = {}, .device = {}, .step = Step{"blur", "naive"}, .window_size = {}});
  click("edit a copy");
  place_of("dialog/name");
  enter(path);
  await_run();
  EXPECT_EQ(shown().step.version, "mine.cu");
  EXPECT_TRUE(shown().verdict.correct());
  const uint64_t first = shown().step.revision;

  type_at_start("// 1w");  // Keys that mean something else outside the editor.
  EXPECT_TRUE(sees("stale"));
  EXPECT_EQ(read_file(path), blur_copy());
  press("ctrl+s");
  EXPECT_EQ(read_file(path), "// 1w" + blur_copy());
  await_run();
  EXPECT_NE(shown().step.revision, first);
  EXPECT_FALSE(sees("stale"));

  click("source/code");
  place_of("margin/sectors");
  click("source/diff");
  until("the changes", [&] { return sees("listing") && !sees("margin/sectors"); });
  press("F1");
  press("c");
  await_run();
  const gui::Comparison::Entry& mine = runs().comparison().entries().back();
  EXPECT_EQ(mine.version->name, "mine.cu");
  EXPECT_TRUE(mine.is_ranked());
}

TEST_F(WindowEditing, ItRecoversFromEveryWayOfBreaking) {
  open_copy(device_for_faults());
  const std::string marked = std::format("marked line/{}", storing_line);
  rewrite(blur_storing("oops"));
  EXPECT_TRUE(sees(marked));
  EXPECT_TRUE(sees("stale"));
  expect_recovery();

  rewrite(blur_storing(stray_store));
  EXPECT_THAT(runs().run_problem(), HasSubstr(std::format("mine.cu:{}", storing_line)));
  EXPECT_TRUE(sees(marked));
  expect_recovery();

  rewrite(blur_launching_after("__builtin_trap();"));
  EXPECT_THAT(runs().run_problem(), HasSubstr("signal"));
  expect_recovery();

  rewrite(blur_storing(slow_store));
  // A sanitizer slows the simulator so much that time may run out before the instructions do.
  const std::string_view limit = device_for_faults().is_gpu() ? "deadline" : "instructions";
  EXPECT_THAT(runs().run_problem(),
              testing::AnyOf(HasSubstr(limit), HasSubstr(is_sanitized ? "deadline" : limit)));
  expect_recovery();

  rewrite(replaced(blur_copy(), "min(max(x + dx, 0), input.width - 1)",
                   "(x + dx + input.width) % input.width"));
  EXPECT_THAT(shown().verdict.detail, HasSubstr("border"));
  EXPECT_EQ(document().view.mode, gui::View::Mode::difference);
  expect_recovery();
  EXPECT_NE(document().view.mode, gui::View::Mode::difference);
}

TEST_F(WindowEditing, TheKeysOfTheViewsWorkWhileTyping) {
  open_copy();
  type_at_start("// a");
  press("F4");
  EXPECT_EQ(playground().window.navigation.page, Page::warps);
  EXPECT_EQ(file().text, "// a" + blur_copy());
}

TEST_F(WindowEditing, TypedTextOutlivesEscapeAnotherEditorAndTheWindow) {
  open_copy();
  type_at_start("// a");
  press("Escape");
  EXPECT_EQ(file().text, "// a" + blur_copy());

  click("editor");
  rewrite("// theirs\n" + blur_copy());
  EXPECT_EQ(read_file(folder / "mine-unsaved-1.cu"), "// a" + blur_copy());

  type_at_start("// b");
  close();
  EXPECT_EQ(read_file(path), "// b// theirs\n" + blur_copy());
}

TEST_F(WindowEditing, UndoBringsBackAllTheTextWithOrWithoutTheFocus) {
  open_copy();
  ASSERT_GT(blur_copy().size(), 1000U);
  click("editor");
  press("ctrl+a");
  xdotool({"type", "--delay", "20", "oops"});
  ASSERT_EQ(file().text, "oops");
  press("ctrl+z");
  EXPECT_EQ(file().text, "o");
  press("Escape");
  press("ctrl+z");
  EXPECT_EQ(file().text, blur_copy());
  EXPECT_EQ(document().chain.version().name, "mine.cu");
  press("ctrl+y");
  EXPECT_EQ(file().text, "o");
}

class WindowEnding : public WindowEditing, public testing::WithParamInterface<int> {};

INSTANTIATE_TEST_SUITE_P(Window, WindowEnding, testing::Values(SIGKILL, SIGHUP));

TEST_P(WindowEnding, TypedTextIsOfferedAtTheNextStart) {
  write_file_atomically(path, blur_copy());
  const std::string state = folder / "state/warplens/recovery";
  {
    Process killed({program(), path, "--window", "1280x720"});
    const auto xdotool_alone = [](std::vector<std::string> words) {
      words.insert(words.begin(), "xdotool");
      Process(words).wait();
    };
    xdotool_alone({"search", "--sync", "--name", "Coffee - Warplens"});
    xdotool_alone({"mousemove", "900", "300"});
    wait_until([&] {
      xdotool_alone(
          {"mousedown", "1", "sleep", "0.2", "mouseup", "1", "sleep", "0.2", "type", "@"});
      return Process({"grep", "-rq", "--include=unsaved.txt", "@", state}).wait().exit_code == 0;
    });
    kill(killed.id(), GetParam());
    killed.wait();
  }
  ASSERT_EQ(read_file(path), blur_copy());

  start();
  application().offer_unsaved_text();
  draw_frames(3);
  click("recovery/restore");
  EXPECT_TRUE(sees("editor"));
  EXPECT_THAT(file().text, HasSubstr("@"));
  close();
  EXPECT_THAT(read_file(path), HasSubstr("@"));
  EXPECT_TRUE(std::filesystem::is_empty(state));
}

}  // namespace
}  // namespace warplens::test
