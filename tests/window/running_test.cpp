// Choosing what to run, and watching it.
#include "gui/state/descriptions.hpp"
#include "io/image_files.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowRunning : public WindowTest {
 protected:
  [[nodiscard]] std::vector<std::string> stage_names() const {
    std::vector<std::string> names;
    for (const auto& stage : runs().history().stages()) names.push_back(stage.name);
    return names;
  }
  [[nodiscard]] int radius_shown() const {
    return std::get<int>(shown().step.arguments.at("radius"));
  }
};

TEST_F(WindowRunning, OpensOnAFilteredSampleAndTimesItLive) {
  start();
  EXPECT_EQ(document().picture.title, "Coffee");
  EXPECT_EQ(shown().step.operation, "blur");
  EXPECT_EQ(shown().verdict.state, Verdict::State::matches);
  until("live samples", [&] { return runs().history().total().values.size() > 4; });
  EXPECT_THAT(stage_names(), testing::IsSupersetOf({"blur", "display"}));
  press("space");
  EXPECT_FALSE(playground().window.timing.live);
}

TEST_F(WindowRunning, ClicksChooseTheFilterAndNumberKeysTheVersion) {
  start();
  click("filter/tonemap");
  click("version/cpu-threads");
  settle();
  EXPECT_EQ(shown().step.version, "cpu-threads");
  press("0");
  settle();
  EXPECT_EQ(shown().step.version, "cpu-serial");
  EXPECT_THAT(stage_names(), testing::IsSupersetOf(find_operation("tonemap").stages));
  press("1");
  settle();
  EXPECT_EQ(shown().step.version, "staged");
  EXPECT_EQ(shown().device, cuda_device());
}

TEST_F(WindowRunning, TheResultFollowsASliderThatIsStillHeld) {
  start();
  const gui::Rectangle slider = place_of("parameter/radius");
  const ImVec2 middle = (slider.min + slider.max) / 2;
  move_to(middle);
  xdotool({"mousedown", "1"});
  until("a middling radius", [&] { return std::abs(radius_shown() - 32) <= 2; });
  move_to({slider.max.x + 20, middle.y});
  until("the largest radius", [&] { return radius_shown() == 64; });
  xdotool({"mouseup", "1"});
}

TEST_F(WindowRunning, TheWorkSizeResamples) {
  start();
  click("size/4K");
  settle();
  EXPECT_NEAR(static_cast<double>(shown().size.area()), 3840 * 2160, 5000);
  click("size/Native");
  settle();
  EXPECT_EQ(shown().size, (Size{600, 400}));
}

TEST_F(WindowRunning, ARunOfMinutesNeitherFreezesItNorHoldsUpTheNext) {
  start({.files = {},
         .device = {},
         .step = Step{"redeye", "best", {{"eye_size", 17}}},
         .window_size = {}});
  click("size/4K");
  press("0");
  const gui::Rectangle slider = place_of("parameter/eye_size");
  drag((slider.min + slider.max) / 2, slider.max + ImVec2(20, -5));
  EXPECT_TRUE(runs().is_behind());
  click("filter/grey");
  settle();
  EXPECT_EQ(shown().step.operation, "grey");
}

TEST_F(WindowRunning, OpeningOnTheComparisonStartsIt) {
  start({.files = {},
         .device = {},
         .step = Step{"grey"},
         .window_size = {},
         .navigation = Navigation::parse("picture/comparison")});
  const auto& entries = runs().comparison().entries();
  until("the comparison", [&] { return !entries.empty() && !runs().comparison().next(); });
  EXPECT_EQ(entries.size(), versions_of("grey").size());
}

TEST_F(WindowRunning, CompareAllChecksAndTimesEveryVersion) {
  start({.files = {}, .device = {}, .step = Step{"histogram"}, .window_size = {}});
  click("tab/comparison");
  const auto& entries = runs().comparison().entries();
  until("the comparison", [&] { return !entries.empty() && !runs().comparison().next(); });
  ASSERT_EQ(entries.size(), versions_of("histogram").size());
  for (const auto& entry : entries) {
    EXPECT_TRUE(entry.is_ranked()) << entry.version->name << ": " << entry.why_not;
    const StepReport report = entry.report.value_or(StepReport{});
    EXPECT_EQ(report.is_prediction, entry.version->needs_gpu() && !any_device().is_gpu());
    EXPECT_EQ(report.size, runs().shown()->size) << "all times must be for the same work";
  }
  EXPECT_EQ(sees("predicted"), !any_device().is_gpu());
  press("0");
  EXPECT_FALSE(entries.empty());
  click("parameter/bins");
  EXPECT_TRUE(entries.empty()) << "times of other settings must not stay on show";
}

TEST_F(WindowRunning, CompareAllGivesNoBarToATimeThatWasRecordedForOtherWork) {
  start({.files = {}, .device = Device::cpu(), .step = Step{"grey"}, .window_size = {}});
  click("tab/comparison");
  const auto& entries = runs().comparison().entries();
  until("the comparison", [&] { return !entries.empty() && !runs().comparison().next(); });
  for (const auto& entry : entries) {
    EXPECT_EQ(entry.is_ranked(), entry.version->name != "npp") << entry.version->name;
    EXPECT_EQ(entry.microseconds() > 0, entry.is_ranked()) << entry.version->name;
  }
  EXPECT_THAT(entries.back().why_not,
              testing::StartsWith("recorded only at 7680×4320 on an NVIDIA H200"));
}

TEST_F(WindowRunning, WithoutAGpuTheTimeIsPredictedForTheSettingsAndTheCard) {
  start({.files = {},
         .device = Device::simulator(),
         .step = Step{"blur", "separable"},
         .window_size = {}});
  const auto predicted = [&] {
    until("the prediction", [&] { return runs().is_settled() && sees("cpu time"); });
    return runs().predicted_run().at(0);
  };
  const StepReport first = predicted();
  EXPECT_EQ(first.size, document().picture.working.size());
  EXPECT_EQ(runs().stages().size(), first.stages.size() + 2);
  EXPECT_TRUE(sees("limit"));
  click("card");
  click("card/T4");
  const StepReport on_t4 = predicted();
  EXPECT_EQ(gui::describe_prediction(on_t4), "Predicted for a T4");
  EXPECT_GT(on_t4.total.median(), 2 * first.total.median());
}

TEST_F(WindowRunning, ABoxAroundAnEyeBecomesTheTemplate) {
  start({.files = {},
         .device = {},
         .step = Step{"redeye", "best", {{"eye_size", 17}}},
         .window_size = {}});
  click("samples");
  click("sample/Red eyes, painted in");
  settle();
  press("r");
  drag(on_screen({156, 93}), on_screen({192, 127}));
  settle();
  const Image eye = std::get<Image>(shown().step.arguments.at("template"));
  ASSERT_NEAR(eye.size().width, 36, 1);
  ASSERT_NEAR(eye.size().height, 34, 1);
  EXPECT_GT(rgba_at(eye, 20, 20)[0], 180);
  EXPECT_LT(colour_at(on_screen({176, 113}))[0], 60);

  drag(on_screen({10, 10}), on_screen({300, 200}));
  EXPECT_THAT(notice().message(), testing::HasSubstr("129x129"));
  EXPECT_EQ(std::get<Image>(document().chain.step().arguments.at("template")), eye);
  click("parameter/template");
  EXPECT_TRUE(std::get<Image>(document().chain.step().arguments.at("template")).empty());
}

TEST_F(WindowRunning, ThePatchBlendsAsItIsDragged) {
  start();
  press("g");
  click("sample/An eye in the coffee");
  settle();
  const auto offset_shown = [&] { return std::get<Point>(shown().step.arguments.at("offset")); };
  const Point before = offset_shown();
  const Rgba table = colour_at(on_screen({490, 240}));
  move_to(on_screen({290, 140}));
  xdotool({"mousedown", "1"});
  move_to(on_screen({490, 240}));
  until("the patch to follow", [&] { return std::abs(offset_shown().x - before.x - 200) <= 2; });
  EXPECT_NE(colour_at(on_screen({490, 240})), table);
  xdotool({"mouseup", "1"});
}

TEST_F(WindowRunning, EveryOperationHasAPictureOrAPlot) {
  start();
  for (const Operation& operation : operations()) {
    click("filter/" + operation.name);
    settle();
    EXPECT_TRUE(shown().verdict.correct()) << operation.name << ": " << shown().verdict.detail;
    EXPECT_EQ(sees("plot"), shown().shown_picture().empty()) << operation.name;
  }
  // The last is sort, whose picture runs from dark to light.
  EXPECT_LT(rgba_at(shown().shown_picture(), 0, 0)[1] + 200,
            rgba_at(shown().shown_picture(), 599, 399)[1]);
}

TEST_F(WindowRunning, OnAGpuBlockSizeStagesAndDeviceCanBeChosen) {
  if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  start({.files = {}, .device = {}, .step = Step{"tonemap", "staged"}, .window_size = {}});
  click("block");
  click("block/64 threads");
  click("stage/reduce");
  click("stage/reduce/naive");
  settle();
  EXPECT_EQ(shown().launches.at(0).block[0], 64U);
  EXPECT_EQ(shown().launches.at(1).kernel, "fold_in_half");
  click("tab/device");
  click("device/cpu");
  settle();
  EXPECT_EQ(shown().step.version, "cpu-threads");
  click("device/sim");
  settle();
  EXPECT_EQ(shown().device, Device::simulator());
  click("device/cuda:0");
  settle();
  EXPECT_EQ(shown().device, Device::gpu(0));
}

TEST_F(WindowRunning, OnAGpuTheHostPathShowsWhatInteropShows) {
  if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  start();
  const bool interop = gui::find_interop_problem(any_device()).empty();
  EXPECT_EQ(display().used_interop(), interop);
  EXPECT_EQ(shown().picture.device().is_gpu(), interop);
  const auto pixels = display().result().read(0, 0, shown().size);
  click("host copy");
  settle();
  EXPECT_FALSE(display().used_interop());
  EXPECT_THAT(stage_names(), testing::ElementsAre("upload", "blur", "download", "display"));
  EXPECT_TRUE(display().result().read(0, 0, shown().size) == pixels);
}

TEST_F(WindowRunning, TheScreenshotOptionSavesTheWindow) {
  const std::string red = file_of("red.png", rgba_image({64, 32}, {{255, 0, 0, 255}}));
  const Outcome outcome = Process({program(), red, "--op", "grey", "--window", "1280x720",
                                   "--screenshot", folder / "shot.png"})
                              .wait();
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const Image shot = load_image(folder / "shot.png");
  ASSERT_EQ(shot.size(), (Size{1280, 720}));
  EXPECT_EQ(rgba_at(shot, 600, 200), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(rgba_at(shot, 1000, 200), (Rgba{76, 76, 76, 255}));

  const Outcome failure =
      Process({program(), folder / "missing.png", "--screenshot", folder / "no.png"}).wait();
  EXPECT_EQ(failure.exit_code, 1);
  EXPECT_THAT(failure.err, testing::HasSubstr("missing.png: No such file"));
}

}  // namespace
}  // namespace warplens::test
