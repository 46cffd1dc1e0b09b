// Lessons in the window.
#include <cstdlib>
#include <format>

#include "io/files.hpp"
#include "io/image_files.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class WindowLessons : public WindowTest {
 protected:
  WindowLessons() {
    const char* other = std::getenv("WARPLENS_LESSON_SCREEN");
    screen = other == nullptr ? "1280x720" : other;
  }

  /// Until the step's run, its view and its figures are all there.
  void await_step() {
    for (int quiet_frames = 0; quiet_frames < 4; ++quiet_frames) {
      until("the step", [&] {
        return runs().is_settled() && !pages().queries.is_busy() && !sees("figure/waiting") &&
               !source_files().is_building();
      });
      draw_frames(1);
    }
  }

  void expect_run_to_be_whole() {
    const SavedScene& scene = classroom().scene();
    EXPECT_EQ(playground().window.navigation.page, scene.navigation.page);
    EXPECT_EQ(document().chain.chosen_steps(), scene.chain);
    if (scene.navigation.page == Page::inside && scene.navigation.stage != "steps") {
      EXPECT_EQ(pages().inside.title(), scene.navigation.stage);
    }
    if (!scene.chain[0].operation.starts_with("bugs")) {
      EXPECT_EQ(runs().run_problem(), "");
      EXPECT_TRUE(shown().verdict.correct()) << shown().verdict.detail;
    }
  }

  void expect_step_to_be_whole() {
    const Navigation& navigation = classroom().scene().navigation;
    EXPECT_FALSE(notice().visible()) << notice().message();
    for (const char* trouble : {"figure/failed", "lesson/overflow"})
      EXPECT_FALSE(sees(trouble)) << trouble;
    if (navigation.page == Page::source) {
      EXPECT_EQ(sees("found line"), !navigation.find.empty());
    }
    if (classroom().exhibit() == Exhibit::Kind::editor) {
      EXPECT_TRUE(sees("exercise/wrong") || sees("exercise/short"));
      return;
    }
    EXPECT_FALSE(sees("problem"));
    if (classroom().exhibit() == Exhibit::Kind::run) expect_run_to_be_whole();
    const auto is_right = [](const auto& landmark) {
      return landmark.first.starts_with("right choice");
    };
    EXPECT_EQ(std::ranges::count_if(gui::landmarks(), is_right),
              classroom().is_revealed() && classroom().step().prediction ? 1 : 0);
  }

  /// Until its first text has been judged right, but short of the target.
  void open_exercise(int lesson, bool presenting = false) {
    start(at_exercise(lesson, presenting));
    until("the judgement", [&] { return sees("exercise/short"); });
  }

  static gui::Start at_exercise(int lesson, bool presenting = false) {
    gui::Start options;
    options.lesson = &shipped_lesson(lesson);
    options.lesson_step = 99;
    options.presenting = presenting;
    return options;
  }

  /// As in another editor.
  void solve_exercise() {
    write_file_atomically(classroom().exercise_file()->path(),
                          classroom().step().exercise.value_or(Exercise{}).solution.text);
    until("the solution to pass", [&] { return sees("exercise/solved"); });
  }

  /// In both themes.
  void photograph(const std::string& stem) {
    const auto wait = std::chrono::milliseconds(playground().player.is_playing() ? 2500 : 300);
    const Clock::time_point enough = Clock::now() + wait;
    until("live times", [&] { return Clock::now() > enough; });
    for (const char* theme : {"dark", "light"}) {
      save_image(std::format("{}-{}.jpg", stem, theme), screenshot(), {.quality = 85});
      press("n");
    }
  }

  std::string lesson_file(const std::string& steps) {
    write_file_atomically(folder / "my talk.toml",
                          "format = 1\nkind = \"lesson\"\ntitle = \"100% ## mine\"\n"
                          "image = \"sample:rocket.jpg\"\nchain = { op = \"grey\" }\n" +
                              steps);
    return folder / "my talk.toml";
  }
};

class EveryLesson : public WindowLessons, public testing::WithParamInterface<size_t> {};

// On the full screen, where the text has least room.
TEST_P(EveryLesson, PlaysEveryStep) {
  gui::Start options;
  options.lesson = &shipped_lessons().at(GetParam());
  options.presenting = true;
  start(options);
  for (size_t shown_count = 1;; ++shown_count) {
    SCOPED_TRACE(classroom().step().title + (classroom().is_revealed() ? ", revealed" : ""));
    await_step();
    expect_step_to_be_whole();
    if (const char* pictures = std::getenv("WARPLENS_LESSON_PICTURES"))
      photograph(std::format("{}/{:02}-{:02}", pictures, GetParam() + 1, shown_count));
    if (classroom().exhibit() == Exhibit::Kind::editor) solve_exercise();
    if (!classroom().has_next()) break;
    press(shown_count % 2 == 0 ? "Right" : "Next");  // A clicker sends Page Down.
  }
  EXPECT_EQ(classroom().index() + 1, classroom().lesson()->steps.size());
}

INSTANTIATE_TEST_SUITE_P(Window, EveryLesson, testing::Range<size_t>(0, shipped_lessons().size()));

constexpr const char* question = R"(
[[step]]
title = "First"
text = "It takes {time}."
[step.predict]
question = "How many?"
choices = ["None", "One", "More"]
right = { figure = "launches", limits = [0.5, 1.5] }
chain = { op = "grey", kernel = "naive" }
answer = "{launches}"
[[step]]
title = "Second"
text = "No figure."
)";

TEST_F(WindowLessons, AQuestionRunsNothingUntilItIsRevealedAndTheRunPicksTheAnswer) {
  start({.files = {lesson_file(question)}, .device = {}, .step = {}, .window_size = {}});
  await_step();
  EXPECT_NE(shown().step.version, "naive");
  click("choice/3");
  press("Next");
  await_step();
  EXPECT_EQ(shown().step.version, "naive");
  EXPECT_EQ(classroom().guess, 2U);
  EXPECT_TRUE(sees("right choice/2"));

  press("End");
  EXPECT_EQ(classroom().step().title, "Second");
  press("Prior");
  EXPECT_TRUE(classroom().is_revealed());
  press("Left");
  await_step();
  EXPECT_TRUE(classroom().is_asking());
  EXPECT_NE(shown().step.version, "naive");
  click("lesson/close");
  EXPECT_EQ(classroom().lesson(), nullptr);
  EXPECT_TRUE(sees("filter/blur"));
}

TEST_F(WindowLessons, AnEditIsFollowedAndAMistakeLeavesAllAsItWas) {
  const std::string file = lesson_file(question);
  start({.files = {file}, .device = {}, .step = {}, .window_size = {}});
  press("End");
  lesson_file(question + std::string("size = \"5K\"\n"));
  until("the message", [&] { return notice().is_error(); });
  press("Home");
  press("End");
  settle();
  EXPECT_THAT(notice().message(), HasSubstr(file + ", line 19: size must be Native, "));
  EXPECT_EQ(classroom().step().title, "Second");
  EXPECT_TRUE(notice().is_error()) << "a step must not dismiss it";
  EXPECT_EQ(document().picture.title, "Rocket");

  lesson_file(question + std::string("image = \"sample:chelsea.png\"\n"));
  until("the edit", [&] { return document().picture.title == "Chelsea"; });
  EXPECT_FALSE(notice().visible());
  EXPECT_EQ(classroom().step().title, "Second");
}

TEST_F(WindowLessons, AQuestionsFigureStaysWhatItWasWhenThePictureChanges) {
  start({.files = {lesson_file(R"([[step]]
title = ""
text = ""
chain = { op = "grey", kernel = "naive" }
predict = { question = "{blocks}", answer = "{blocks}", image = "sample:coffee.png" })")},
         .device = {},
         .step = {},
         .window_size = {}});
  await_step();
  press("Next");
  await_step();
  ASSERT_EQ(classroom().asked_figures.size(), 1U);
  EXPECT_EQ(classroom().asked_figures.begin()->second.number, 20 * 54);  // For 640 by 427.
}

TEST_F(WindowLessons, ALibrarysTimeThatWasNotRecordedIsNotMadeUp) {
  start({.files = {lesson_file("[[step]]\ntitle = \"\"\nchain = { op = \"blur\" }\n"
                               "text = \"{time npp radius=7}\"\n")},
         .device = Device::cpu(),
         .step = {},
         .window_size = {}});
  await_step();
  EXPECT_TRUE(sees("figure/failed"));
}

TEST_F(WindowLessons, AnExerciseIsKeptAndAWrongResultNeverMeetsTheTarget) {
  open_exercise(3);
  const std::filesystem::path file = classroom().exercise_file()->path();
  const Exercise exercise = classroom().step().exercise.value_or(Exercise{});
  std::string unmirrored = exercise.solution.text;
  const std::string mirroring = "width - 1 - x";
  unmirrored.replace(unmirrored.find(mirroring), mirroring.size(), "x");
  write_file_atomically(file, unmirrored);
  until("the next judgement", [&] { return sees("exercise/wrong"); });

  close();
  start(at_exercise(3));
  until("the kept text", [&] { return sees("exercise/wrong"); });
  click("exercise/restart");
  until("the first text", [&] { return sees("exercise/short"); });
  EXPECT_EQ(read_file(file), exercise.starter.text);
  EXPECT_EQ(read_file(file.parent_path() / "3-mirror-unsaved-1.cu"), unmirrored);
}

TEST_F(WindowLessons, StripsInOneStreamDoNotSolveTheExerciseOnStreams) {
  open_exercise(12);
  solve_exercise();
  std::string queued = classroom().step().exercise.value_or(Exercise{}).solution.text;
  const std::string own_stream = "streams[strip]";
  queued.replace(queued.find(own_stream), own_stream.size(), "streams[0]");
  write_file_atomically(classroom().exercise_file()->path(), queued);
  until("the target to be missed", [&] { return sees("exercise/short"); });
  EXPECT_EQ(classroom().exercise_file()->text, queued);
}

TEST_F(WindowLessons, AnExerciseThatFailsShowsNoOtherFiltersPictureAndNamesItsOwnFile) {
  gui::Start options{.files = {}, .device = {}, .step = {}, .window_size = {}};
  options.lesson = &shipped_lesson(10);
  start(options);
  while (!classroom().step().exercise) press("Next");
  until("the fault", [&] { return sees("exercise/wrong") && !runs().run_problem().empty(); });
  EXPECT_THAT(runs().run_problem(), testing::HasSubstr(" 10-mosaic.cu:"));
  EXPECT_FALSE(sees("picture"));
  solve_exercise();
  until("the picture", [&] { return sees("picture"); });
}

TEST_F(WindowLessons, ATimeCountsOnlyIfTheLargePictureIsRightAndTheClickerWorksInTheEditor) {
  open_exercise(1, true);
  std::string partial = classroom().step().exercise.value_or(Exercise{}).solution.text;
  partial.insert(partial.find("x >= width"), "x > 1200 || ");
  write_file_atomically(classroom().exercise_file()->path(), partial);
  until("the next judgement", [&] { return sees("exercise/wrong") || sees("exercise/solved"); });
  EXPECT_TRUE(sees("exercise/wrong"));

  click("editor");
  press("Next");
  EXPECT_TRUE(classroom().is_revealed());
}

TEST_F(WindowLessons, TheSpeakerSeesNotesAndTheNextStepWhileTheClassSeesOneFigure) {
  write_file_atomically(folder / "talk.toml", R"(format = 2
kind = "lesson"
title = "T"
[[step]]
title = "First"
chain = { op = "grey" }
text = "Look."
notes = "It takes {time}."
[[step]]
title = "Second"
picture = "sample:rocket.jpg"
)");
  start({.files = {folder / "talk.toml"},
         .device = {},
         .step = {},
         .window_size = {},
         .presenting = true});
  await_step();
  EXPECT_TRUE(sees("large time"));
  EXPECT_FALSE(sees("page/source") || sees("speaker/clock"));
  press("m");
  EXPECT_TRUE(sees("page/source") && sees("median"));
  press("o");
  for (const char* part : {"speaker/clock", "speaker/notes", "speaker/next/Second"}) place_of(part);
  xdotool({"search", "--name", "Speaker's notes", "mousemove", "--window", "%1", "20", "20"});
  press("Next");
  until("the key in the second window", [&] { return sees("lesson/picture"); });
  press("o");
  until("its closing", [&] { return !sees("speaker/clock"); });
  const gui::Rectangle picture = place_of("lesson/picture");
  const Rgba sky = colour_at(picture.min + (picture.max - picture.min) * ImVec2(0.35F, 0.2F));
  EXPECT_GT(sky[2], sky[0] + 15) << "the main window still draws";
}

TEST_F(WindowLessons, TheWelcomeComesUntilAWayIsChosen) {
  const gui::Start bare{
      .files = {}, .device = {}, .step = {}, .window_size = {}, .may_welcome = true};
  start(bare);
  EXPECT_EQ(shown().step.version, "cpu-serial");
  close();
  start(bare);
  click("welcome/faster");
  until("the kernel", [&] { return shown().step.version == "naive"; });
  close();
  start(bare);
  EXPECT_TRUE(sees("filter/blur"));
}

TEST_F(WindowLessons, TheListOpensALessonAndCopiesOne) {
  start();
  press("l");
  click("lesson/7");
  until("the lesson", [&] { return classroom().lesson() != nullptr; });
  EXPECT_EQ(classroom().lesson()->title, shipped_lessons()[6].title);
  click("lessons");
  click("lesson/2/copy");
  place_of("dialog/name");
  enter(folder / "mine");
  until("the copy", [&] { return classroom().lesson()->title == shipped_lessons()[1].title; });
  EXPECT_EQ(read_file(folder / "mine.toml"), shipped_lessons()[1].text());
}

}  // namespace
}  // namespace warplens::test
