// Presenting, themes, exported charts, settings and help.
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <format>

#include "io/files.hpp"
#include "io/image_files.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class WindowPresenting : public WindowTest {
 protected:
  [[nodiscard]] std::string settings_file() const {
    return folder / "config/warplens/settings.toml";
  }

  std::string export_chart(const std::string& landmark, const std::string& kind) {
    const std::string file = folder / std::format("{} {}.{}", landmark, ++exports_, kind);
    const gui::Rectangle chart = place_of(landmark);
    move_to((chart.min + chart.max) / 2);
    click("export/" + kind);
    place_of("dialog/name");
    enter(file);
    until(file, [&] { return std::filesystem::exists(file); });
    settle();
    press("Escape");
    return file;
  }

  /// Returns its CSV.
  std::string expect_both_exports(const std::string& landmark) {
    const Image picture = load_image(export_chart(landmark, "png"));
    EXPECT_EQ(picture.size(), (Size{1920, 1080})) << landmark;
    int inked = 0;  // Below the title.
    for (int y = 160; y < 1080; y += 2) {
      for (int x = 0; x < 1920; x += 2)
        inked += rgba_at(picture, x, y) == rgba_at(picture, 2, 2) ? 0 : 1;
    }
    EXPECT_GT(inked, 500) << landmark;
    return read_file(export_chart(landmark, "csv"));
  }

  /// Rests the mouse on each control that ImGui knows of at a landmark.
  void expect_tooltips() {
    for (const auto& [name, place] : std::map(gui::landmarks())) {
      if (name == "picture" || name.ends_with("pixels")) continue;  // A tooltip would cover them.
      if (name == "tooltip") continue;
      ImGui::GetIO().AddMousePosEvent((place.min.x + place.max.x) / 2,
                                      (place.min.y + place.max.y) / 2);
      draw_frames(2);
      ImGuiContext& context = *ImGui::GetCurrentContext();
      if (context.HoveredId == 0) continue;
      context.HoverItemDelayTimer = context.MouseStationaryTimer = 10;
      draw_frames(2);
      EXPECT_TRUE(sees("tooltip")) << name;
    }
  }

 private:
  int exports_ = 0;
};

TEST_F(WindowPresenting, PresentingFillsTheScreenWithLargerTypeAndEscapeLeaves) {
  start();
  const float type = gui::scaled(1);
  press("F11");
  until("the full screen", [&] { return screenshot().size().width > 1280; });
  const Size full = screenshot().size();
  EXPECT_GT(gui::scaled(1) / static_cast<float>(full.height), 1.1F * type / 720);
  EXPECT_FALSE(sees("open"));
  press("i");
  EXPECT_EQ(document().view.mode, gui::View::Mode::input);
  press("Escape");
  until("the window", [&] { return screenshot().size() == Size{1280, 720}; });
  EXPECT_EQ(gui::scaled(1), type);
}

TEST_F(WindowPresenting, SettingsOutlastTheWindowAndFlagsDoNotBecomeThem) {
  gui::Start flagged;
  flagged.theme = Theme::light;
  start(flagged);
  press("space");
  close();
  start();
  EXPECT_EQ(appearance().theme, Theme::dark);
  EXPECT_FALSE(playground().window.timing.live);
  EXPECT_LT(colour_at({5, 5})[1], 60);

  press("n");
  click("tab/device");
  click("device/sim");
  glfwSetWindowSize(glfwGetCurrentContext(), 1400, 800);
  until("the size", [&] { return screenshot().size().width == 1400; });
  close();
  uses_stored_size = true;
  start();
  EXPECT_GT(colour_at({5, 5})[1], 200);
  EXPECT_TRUE(document().chain.device().is_simulator());
  EXPECT_EQ(screenshot().size(), (Size{1400, 800}));
}

TEST_F(WindowPresenting, AStoredSizeThatIsTooSmallToUseIsEnlarged) {
  save_settings({.window_size = Size{1, 1}});
  uses_stored_size = true;
  start();
  EXPECT_EQ(screenshot().size(), (Size{800, 450}));
}

TEST_F(WindowPresenting, DamagedSettingsAreNamedAndLeftAlone) {
  std::filesystem::create_directories(folder / "config/warplens");
  write_file_atomically(settings_file(), "format = 1\ntheme = \"pink\"\n");
  start();
  EXPECT_THAT(notice().message(),
              StartsWith(settings_file() + ", line 2: theme must be dark or light"));
  press("n");
  close();
  EXPECT_THAT(read_file(settings_file()), HasSubstr("pink"));
}

TEST_F(WindowPresenting, TheChartsOfARunExport) {
  start({.files = {}, .device = {}, .step = Step{"histogram", "cpu-threads"}, .window_size = {}});
  press("space");
  const std::string stages = expect_both_exports("stages");
  EXPECT_THAT(stages, StartsWith(R"("stage","kind","microseconds","spread","runs","origin")"));
  EXPECT_THAT(stages,
              HasSubstr(std::format(R"("version",{:.10g},)", runs().history().total().median())));
  EXPECT_THAT(expect_both_exports("trace"), HasSubstr(R"(1,"cpu-threads",)"));
  EXPECT_EQ(std::ranges::count(expect_both_exports("plot"), '\n'), 1 + 1024);
  press("c");
  until("the comparison", [&] { return runs().is_settled(); });
  EXPECT_THAT(expect_both_exports("comparison"),
              HasSubstr(any_device().is_gpu() ? "\"Measured: NVIDIA" : "\"Predicted for an H100"));
}

TEST_F(WindowPresenting, TheChartsOfTheViewsExport) {
  start({.files = {},
         .device = Device::simulator(),
         .step = Step{"transpose", "tile"},
         .window_size = {}});
  until("the prediction", [&] { return runs().is_settled(); });
  EXPECT_THAT(expect_both_exports("counts"), HasSubstr("Counts simulated. Predicted for an H100"));
  press("F4");
  EXPECT_THAT(expect_both_exports("lanes"), HasSubstr(",31,\"Simulated"));
  press("F5");
  EXPECT_THAT(expect_both_exports("launch table"),
              HasSubstr(R"("transpose_tile",1,"19×13","32×32")"));
  click("why/roofline");
  EXPECT_THAT(expect_both_exports("chart"), HasSubstr(R"("prefetch","Predicted: H100)"));
}

TEST_F(WindowPresenting, AQuestionMarkListsTheKeys) {
  start();
  press("question");
  place_of("key list");
  press("Escape");
  EXPECT_FALSE(sees("key list"));
}

TEST_F(WindowPresenting, ControlsHaveTooltips) {
  start({.files = {}, .device = Device::cpu(), .step = {}, .window_size = {}});
  press("space");
  click("chain/add");
  settle();
  expect_tooltips();
  for (const char* dialog : {"l", "g", "ctrl+o"}) {
    move_to({100, 10});
    press(dialog);
    expect_tooltips();
    press("Escape");
  }
}

}  // namespace
}  // namespace warplens::test
