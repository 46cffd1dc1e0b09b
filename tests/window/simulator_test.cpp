// CUDA versions in the window, on the simulator.
#include <imgui_internal.h>

#include <csignal>
#include <format>
#include <fstream>

#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowSimulator : public WindowTest {
 protected:
  /// As on a machine with no GPU.
  void start_on_the_cpu() {
    start();
    if (!any_device().is_gpu()) return;
    click("tab/device");
    click("device/cpu");
    click("tab/timing");
  }

  static void signal_the_workers(int signal) {
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      std::ifstream children(thread.path() / "children");
      for (pid_t child = 0; children >> child;) {
        std::string name;
        std::ifstream(std::format("/proc/{}/comm", child)) >> name;
        if (name == "warplens") kill(child, signal);
      }
    }
  }
};

TEST_F(WindowSimulator, TheBlurLadderIsToggledThroughWithoutAGpu) {
  start_on_the_cpu();
  for (const Version& version : versions_of("blur")) {
    if (version.kind != Version::Kind::cuda) continue;
    press(std::to_string(version.rung));
    settle();
    EXPECT_EQ(shown().step.version, version.name);
    EXPECT_EQ(shown().device, Device::simulator());
    EXPECT_EQ(shown().verdict.state, Verdict::State::matches);
    EXPECT_EQ(shown().first_finding(), "");
    EXPECT_TRUE(sees("simulated"));
    EXPECT_FALSE(sees("median")) << "the simulator's time must not pass for a GPU's";
    EXPECT_EQ(sees("fallback"), version.name == "tensor");
  }
  const auto instructions = [&](const char* name) {
    const StepReport* run =
        runs().counts().newest({}, [&](const Step& step) { return step.version == name; });
    if (run == nullptr) return std::nan("");
    return static_cast<double>(run->simulated.value_or(Simulated{}).total().instructions) /
           static_cast<double>(run->size.area());
  };
  EXPECT_GT(instructions("naive"), 3 * instructions("separable"));

  click("version/npp");
  EXPECT_THAT(notice().message(), testing::HasSubstr("cannot be simulated"));
  press("0");
  settle();
  EXPECT_TRUE(sees("median"));
}

TEST_F(WindowSimulator, ALongRunIsReducedAndShowsProgressAndAKilledWorkerCostsOnlyIt) {
  start_on_the_cpu();
  click("size/4K");
  const gui::Rectangle slider = place_of("parameter/radius");
  drag((slider.min + slider.max) / 2, slider.max + ImVec2(20, -5));
  press("1");
  const auto under_way = [&] {
    const double share = runs().simulation_progress().value_or(0);
    return share > 0 && share < 0.8;
  };
  until("progress", [&] { return under_way() || !runs().is_behind(); });
  ASSERT_TRUE(under_way()) << "it ended with no progress seen. " << runs().run_problem();
  signal_the_workers(SIGKILL);
  until("the failure", [&] { return !runs().is_behind(); });
  EXPECT_THAT(runs().run_problem(), testing::HasSubstr("the worker was ended by signal 9"));

  click("version/separable");
  press("1");
  settle();
  EXPECT_EQ(shown().step.version, "naive");
  EXPECT_LT(shown().size.area(), 1'000'000);
  EXPECT_EQ(shown().verdict.correct(), true);
  EXPECT_TRUE(sees("reduced"));
  // The screen keeps the preview, whose radius suits its size.
  EXPECT_LT(display().input().size().area(), 1'000'000);
  EXPECT_EQ(display().input().size(), display().result().size());
}

TEST_F(WindowSimulator, AFailureIsOnScreenBeforeTheWindowGoesIdle) {
  start({.files = {}, .device = Device::simulator(), .step = Step{"grey"}, .window_size = {}});
  // The workers wait, so that all frames that follow the click have been drawn before one dies.
  signal_the_workers(SIGSTOP);
  click("filter/sobel");
  const auto quiet = Clock::now() + std::chrono::seconds(1);
  until("the click to be forgotten", [&] { return Clock::now() > quiet; });
  ASSERT_TRUE(runs().is_behind());
  signal_the_workers(SIGKILL);
  while (runs().is_behind() || !application().is_idle()) application().update();
  ASSERT_TRUE(sees("message"));
  const ImGuiWindow& message = *ImGui::FindWindowByName("message");
  EXPECT_FALSE(message.Hidden);
  EXPECT_TRUE(message.Rect().Contains(gui::landmarks().at("message").max));
}

}  // namespace
}  // namespace warplens::test
