// A seeded stream of clicks, drags and keys.
#include <malloc.h>

#include <imgui_internal.h>

#include <fstream>

#include "support/mutator.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowAtRandom : public WindowTest {
 protected:
  WindowAtRandom() { screen = "1280x720"; }

  void act() {
    ImGuiIO& io = ImGui::GetIO();
    const int kind = random_.below(10);
    if (kind < 3) {
      // Letters, Tab to Escape, F1 to F12, or a digit or a sign.
      const std::array ranges{std::pair(ImGuiKey_A, ImGuiKey_Z),
                              std::pair(ImGuiKey_Tab, ImGuiKey_Escape),
                              std::pair(ImGuiKey_F1, ImGuiKey_F12)};
      if (constexpr std::string_view signs = "0123456789,.+-[]"; random_.below(3) == 0) {
        if (gui::keys_are_for_window()) io.AddInputCharacter(signs[random_.below(signs.size())]);
        take_input();
        return;
      }
      const auto [first, last] = ranges.at(random_.below(ranges.size()));
      tap(static_cast<ImGuiKey>(first + random_.below(last - first + 1)));
      return;
    }
    const ImVec2 place = somewhere();
    io.AddMousePosEvent(place.x, place.y);
    if (kind == 3) {
      io.AddMouseWheelEvent(0, static_cast<float>(random_.below(21) - 10));
    } else {
      io.AddMouseButtonEvent(ImGuiMouseButton_Left, true);
      if (kind == 4)
        io.AddMousePosEvent(place.x + 400 * (random_.unit() - 0.5F),
                            place.y + 400 * (random_.unit() - 0.5F));
      io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
    }
    take_input();
  }

  void open_some_lesson() {
    const std::vector<ShippedLesson>& lessons = shipped_lessons();
    application().classroom().open_shipped(lessons.at(random_.below(lessons.size())),
                                           random_.below(12));
    until("the lesson", [&] { return classroom().lesson() != nullptr; });
  }

  /// Bytes in use on the host and on the GPU, once the window is as it was at the start.
  std::pair<double, double> memory_at_rest() {
    for (int i = 0; i < 3; ++i) tap(ImGuiKey_Escape);
    drop({scene});
    until("the scene", [&] { return runs().is_settled() && !pages().queries.is_busy(); });
    EXPECT_TRUE(shown().verdict.correct());
    malloc_trim(0);
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;  // The second is those in residence.
    size_t free = 0;
    size_t total = 0;
    if (const Device gpu = any_device(); gpu.is_gpu()) {
      cudaMemPool_t pool = nullptr;
      check_cuda(cudaDeviceSynchronize());
      check_cuda(cudaDeviceGetDefaultMemPool(&pool, gpu.ordinal()));
      check_cuda(cudaMemPoolTrimTo(pool, 0));
      check_cuda(cudaMemGetInfo(&free, &total));
    }
    return {pages * getpagesize(), total - free};
  }

  std::string scene = folder / "rest.toml";

 private:
  void take_input() {
    while (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) draw_frames(1);
  }

  void tap(ImGuiKey key) {
    for (const bool down : {true, false}) ImGui::GetIO().AddKeyEvent(key, down);
    take_input();
  }

  /// Within some control. No letter is typed, so no host is named. The dialog stays in its folder.
  ImVec2 somewhere() {
    const auto& all = gui::landmarks();
    const auto& [name, place] =
        *std::next(all.begin(), random_.below(static_cast<int>(all.size())));
    if (all.contains("dialog/cancel"))
      return (all.at("dialog/cancel").min + all.at("dialog/cancel").max) / 2;
    if (name == "edit/save") return {};  // One deleted sign can make a kernel endless.
    return place.min + (place.max - place.min) * ImVec2(random_.unit(), random_.unit());
  }

  Random random_{7};
  /// Or a click could switch on the camera of whoever runs the tests.
  ScopedVariable no_ffmpeg_{"WARPLENS_FFMPEG_FOLDER", folder.path()};
};

TEST_F(WindowAtRandom, NeitherCrashesNorGrows) {
  std::filesystem::current_path(folder.path());  // Where Enter in the dialog saves.
  save_scene(scene, {.image = "sample:coffee.png", .chain = {{"grey"}}});
  start();
  constexpr int rests = 10;
  std::vector<double> host;
  std::vector<double> gpu;
  for (int rest = 0; rest < rests; ++rest) {
    // Chance alone seldom opens a lesson, or gets far in one.
    if (rest % 2 == 1) open_some_lesson();
    for (int i = 0; i < rounds(20); ++i) act();
    std::tie(host.emplace_back(), gpu.emplace_back()) = memory_at_rest();
    std::cout << "at rest: " << host.back() / 1e6 << " MB on the host, " << gpu.back() / 1e6
              << " MB on the GPU\n"
              << std::flush;
  }
  // Caches come and go, so a leak shows as a floor that rises. A short run has not filled them yet.
  if (rounds(1) < 10) return;
  for (const std::span<const double> bytes : {std::span(host), std::span(gpu)})
    EXPECT_LE(std::ranges::min(bytes.last(3)), std::ranges::max(bytes.first(5)) + 16e6);
}

}  // namespace
}  // namespace warplens::test
