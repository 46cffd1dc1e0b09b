// The pages that explain a run.
#include <format>

#include "gui/pages/shader_study.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowPages : public WindowTest {
 protected:
  void start_with(const Step& step) {
    start({.files = {}, .device = {}, .step = step, .window_size = {}});
  }

  void await(const std::string& landmark) {
    until(landmark, [&] { return !pages().queries.is_busy() && sees(landmark); });
  }
};

TEST_F(WindowPages, AClickOnAStagesBarShowsWhatItProduced) {
  start_with({"tonemap", "cpu-threads"});
  const auto& stages = runs().history().stages();
  const auto row =
      std::ranges::find(stages, "histogram", &gui::TimingHistory::Stage::name) - stages.begin();
  const gui::Rectangle bars = place_of("stages");
  const float height =
      (bars.max.y - bars.min.y - gui::scaled(20)) / static_cast<float>(stages.size());
  move_to(bars.min + ImVec2(100, (static_cast<float>(row) + 0.5F) * height));
  xdotool({"click", "1"});
  await("plot");
  EXPECT_EQ(pages().inside.title(), "histogram");
  click("inside/luminance");
  await("slide");
}

TEST_F(WindowPages, TheScrubberStepsAndPlaysToTheEnd) {
  start_with({"sort", "one-sweep"});
  press("F2");
  await("inside/steps");
  click("inside/steps");
  await("scrubber");
  press("period");
  EXPECT_EQ(pages().inside.title(), "pass 1 of 4");
  click("play");
  until("the end", [&] { return !pages().inside.is_playing(); });
  EXPECT_EQ(pages().inside.title(), "pass 4 of 4");
}

TEST_F(WindowPages, TheSourceHasCountsChangesAndPtx) {
  start_with({"transpose", "tile"});
  click("page/source");
  await("margin/shared");
  click("source/diff");
  await("listing");
  EXPECT_FALSE(sees("margin/shared"));
  click("source/ptx");
  await("listing");
}

TEST_F(WindowPages, AHelperOpensWithAClickAndBackReturns) {
  start_with({"reduce", "one-pass"});
  click("page/source");
  await("margin/instr.");
  draw_frames(3);  // The listing scrolls to its hottest line.
  const auto opened_file = [&] {
    const std::vector<Definition>& opened = pages().source.opened();
    return opened.empty() ? "" : opened.back().file;
  };
  click("helper/Quad");
  ASSERT_EQ(opened_file(), "core/device.cuh");
  await("found line");
  click("helper/Span");
  EXPECT_EQ(opened_file(), "core/views.hpp");
  click("source/back");
  EXPECT_EQ(opened_file(), "core/device.cuh");
  click("source/back");
  click("helper/merge");  // It has two overloads.
  EXPECT_EQ(opened_file(), "");
  click(gui::landmarks().lower_bound("definition/reduce")->first);
  EXPECT_EQ(opened_file(), "reduce/reduce.hpp");
  press("2");
  until("another version closes the helper", [&] { return opened_file().empty(); });
}

TEST_F(WindowPages, FromTheTileToThePaddedTileTheSameAccessIsUntangled) {
  start_with({"transpose", "tile"});
  press("F4");
  const auto cost_in = [&](const std::string& kernel) {
    const gui::WarpPage& page = pages().warps;
    until(kernel,
          [&] { return page.followed() != nullptr && page.followed()->launch.kernel == kernel; });
    return page.followed()->story.accesses.at(page.chosen_access()).cost;
  };
  EXPECT_EQ(cost_in("transpose_tile"), 32);
  const sim::BlockChoice middle = pages().warps.followed()->block;
  click("version/padded");
  EXPECT_EQ(cost_in("transpose_padded"), 1);
  EXPECT_EQ(pages().warps.chosen_access(), 2U);

  const gui::Rectangle pane = place_of("block pixels");
  move_to((pane.min + pane.max) / 2 - ImVec2(0, 50));
  xdotool({"click", "1"});
  until("another block", [&] {
    return pages().warps.followed() != nullptr && pages().warps.followed()->block != middle;
  });
  EXPECT_LT(pages().warps.followed()->block.block[0], middle.block[0]);
}

TEST_F(WindowPages, EveryStudyIsMeasuredOrLabelledAsPredictedOrRecorded) {
  start_with({"grey", "naive"});
  press("F5");
  await("occupancy");
  for (const PageName& tab : std::span(why_tabs).subspan(1)) {
    click(std::format("why/{}", tab.word));
    const std::string_view word = tab.word;
    const char* label =
        word == "scaling" || word == "transfers" || word == "shaders" ? "recorded" : "predicted";
    await(any_device().is_gpu() ? "measured" : label);
    EXPECT_FALSE(sees("problem")) << tab.word;
    EXPECT_NE(sees(label), any_device().is_gpu()) << tab.word;
  }
}

TEST_F(WindowPages, TheShadersMatchTheReference) {
  const gui::Window window({64, 64}, false);
  for (const int radius : {0, 5}) {
    const std::vector<gui::ShaderTime> shaders =
        gui::time_shaders({&runner(), Device::cpu()}, random_bits<Format::rgba8>({67, 41}, 2),
                          {{"radius", radius}, {"sigma", 3.0}});
    ASSERT_EQ(shaders.size(), 3U);
    for (const gui::ShaderTime& shader : shaders)
      EXPECT_EQ(shader.mismatch, std::nullopt) << shader.name;
  }
}

}  // namespace
}  // namespace warplens::test
