// Chains, and scenes that are saved and opened.
#include "io/files.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WindowScenes : public WindowTest {
 protected:
  [[nodiscard]] std::vector<std::string> operations_run() const {
    std::vector<std::string> names;
    for (const StepReport& step : runs().run()) names.push_back(step.step.operation);
    return names;
  }

  void build_chain() {
    start();
    click("filter/tonemap");
    click("chain/add");
    click("chain/add");
    settle();
  }
};

TEST_F(WindowScenes, AChainPassesItsPictureOnWhereItLiesAndTimesEachStep) {
  build_chain();
  ASSERT_THAT(operations_run(), ElementsAre("tonemap", "blur", "grey"));
  const std::vector<StepReport>& run = runs().run();
  for (size_t i = 0; i < run.size(); ++i) {
    EXPECT_TRUE(run[i].verdict.correct());
    EXPECT_GT(runs().history().of_step(i).median(), 0);
    if (i == 0) continue;
    EXPECT_EQ(run[i].source, run[i - 1].picture);
    EXPECT_EQ(run[i].source.device(), any_device());
    for (const StageTime& stage : run[i].before) EXPECT_EQ(stage.name, "convert");
  }
  const Rgba pixel = colour_at(on_screen({450, 200}));
  EXPECT_EQ(pixel[0], pixel[2]);

  click("chain/up");
  settle();
  EXPECT_THAT(operations_run(), ElementsAre("tonemap", "grey", "blur"));
  click("filter/sort");  // A primitive cannot stand in the middle.
  click("chain/1");
  click("chain/remove");
  settle();
  EXPECT_THAT(operations_run(), ElementsAre("grey", "blur"));
}

TEST_F(WindowScenes, TheViewsExplainTheSelectedStepOnItsOwnInput) {
  build_chain();
  click("chain/2");
  press("5");  // Under a chain of three, its row lies below the edge of the window.
  settle();
  const gui::Subject subject = runs().subject().value_or(gui::Subject{});
  EXPECT_EQ(subject.step.version, "separable");
  EXPECT_EQ(subject.input, runs().run()[0].picture);
  press("F4");
  until("a warp", [&] { return pages().warps.followed() != nullptr; });
  EXPECT_THAT(pages().warps.followed()->launch.kernel, HasSubstr("blur"));
}

TEST_F(WindowScenes, AComparisonIsDroppedWhenAnotherStepIsSelected) {
  build_chain();
  press("c");
  EXPECT_FALSE(runs().comparison().entries().empty());
  press("Tab");
  EXPECT_TRUE(runs().comparison().entries().empty());
}

TEST_F(WindowScenes, ASavedSceneOpensAsItWas) {
  build_chain();
  click("chain/2");
  click("parameter/radius");
  click("size/1080p");
  settle();
  press("s");
  press("a");
  click("tab/device");
  press("ctrl+e");
  enter(folder / "my scene");
  settle();
  const SavedScene before = document().as_scene(playground().window.navigation);
  const std::vector<Step> steps = document().chain.steps();
  close();

  start({.files = {folder / "my scene.toml"}, .device = {}, .step = {}, .window_size = {}});
  draw_frames(2);
  const SavedScene after = document().as_scene(playground().window.navigation);
  EXPECT_EQ(document().chain.steps(), steps);
  EXPECT_NE(steps[1].arguments.at("radius"), Value(4));
  EXPECT_EQ(after.image, "sample:coffee.png");
  EXPECT_EQ(after.work_size, 1U);
  EXPECT_EQ(after.selected, 1U);
  EXPECT_EQ(after.navigation, before.navigation);
  EXPECT_EQ(after.framing.mode, Framing::Mode::side_by_side);
  EXPECT_EQ(after.framing.zoom, 1);
}

TEST_F(WindowScenes, ASceneWhoseImageIsGoneChangesNothing) {
  build_chain();
  const std::string file = folder / "gone.toml";
  write_file_atomically(
      file, "format = 1\nkind = \"scene\"\nchain = { op = \"sort\" }\nimage = \"gone.png\"\n");
  press("F3");
  drop({file});
  place_of("notice");
  EXPECT_THAT(notice().message(), AllOf(HasSubstr(file + ", line 4: "), HasSubstr("gone.png")));
  settle();
  EXPECT_THAT(operations_run(), ElementsAre("tonemap", "blur", "grey"));
  EXPECT_EQ(playground().window.navigation.page, Page::source);
}

}  // namespace
}  // namespace warplens::test
