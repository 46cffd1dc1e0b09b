#include "window/driver.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <cstdlib>

#include "io/image_files.hpp"
#include "support/mutator.hpp"
#include "window/file_drag.hpp"

namespace warplens::test {

void WindowTest::SetUp() {
  setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1);
  setenv("XDG_DATA_HOME", (folder / "data").c_str(), 1);
  setenv("XDG_CONFIG_HOME", (folder / "config").c_str(), 1);
  // A display named here is used as it is, so that the tests can run where OpenGL is NVIDIA's.
  const char* given = std::getenv("WARPLENS_TEST_DISPLAY");
  if (find_program("xdotool").empty() || (given == nullptr && find_program("Xvfb").empty())) {
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must have Xvfb and xdotool";
    GTEST_SKIP() << "Needs Xvfb and xdotool";
  }
  if (given != nullptr) {
    setenv("DISPLAY", given, 1);
    return;
  }
  Process& server = server_.emplace(std::vector<std::string>{
      "Xvfb", "-displayfd", "1", "-screen", "0", screen + "x24", "-nolisten", "tcp", "-noreset"});
  while (!server.out_so_far().ends_with('\n')) {
    ASSERT_FALSE(server.has_ended()) << server.wait().err;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  setenv("DISPLAY", (':' + std::to_string(std::stoi(server.out_so_far()))).c_str(), 1);
}

void WindowTest::start(gui::Start options) {
  if (!options.window_size && !uses_stored_size) options.window_size = {1280, 720};
  application_ = std::make_unique<gui::Application>(options);
  move_to({100, 10});  // With no window manager, the keys go to the window under the pointer.
  settle();
}

void WindowTest::draw_frames(int count) {
  for (int i = 0; i < count; ++i) {
    glfwPostEmptyEvent();
    update_window();
  }
}

void WindowTest::until(const std::string& what, const std::function<bool()>& condition) {
  const Clock::time_point deadline = Clock::now() + std::chrono::minutes(rounds(2));
  while (!condition()) {
    if (Clock::now() > deadline) throw std::runtime_error("waited in vain for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    draw_frames(1);
  }
}

void WindowTest::settle() {
  draw_frames(2);
  until("a checked result", [&] {
    return !playground().loader.is_busy() && !runs().is_behind() && !runs().awaits_scene() &&
           !playground().saver.is_busy() && runs().shown() != nullptr &&
           shown().verdict.state != Verdict::State::checking;
  });
  glfwPostEmptyEvent();
  application_->frame();
}

void WindowTest::xdotool(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"xdotool"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Process process(words);
  until("xdotool", [&] { return process.has_ended(); });
  if (const Outcome outcome = process.wait(); outcome.exit_code != 0)
    throw std::runtime_error(outcome.err);
  draw_frames(1);
  // ImGui takes queued input a little at a time.
  until("the input to be taken",
        [] { return ImGui::GetCurrentContext()->InputEventsQueue.empty(); });
  draw_frames(2);
}

void WindowTest::move_to(ImVec2 point) {
  int left = 0;
  int top = 0;
  glfwGetWindowPos(glfwGetCurrentContext(), &left, &top);
  xdotool({"mousemove", std::to_string(left + static_cast<int>(point.x)),
           std::to_string(top + static_cast<int>(point.y))});
}

void WindowTest::click(const std::string& landmark) {
  const gui::Rectangle place = place_of(landmark);
  move_to((place.min + place.max) / 2);
  xdotool({"click", "1"});
}

void WindowTest::drag(ImVec2 from, ImVec2 to, const char* button) {
  move_to(from);
  xdotool({"mousedown", button});
  move_to(to);
  xdotool({"mouseup", button});
}

void WindowTest::enter(const std::string& words) {
  xdotool({"type", "--delay", "2", "--", words});
  press("Return");
}

void WindowTest::drop(const std::vector<std::string>& files) {
  FileDrag file_drag(glfwGetCurrentContext(), files);
  until("the window to take the drop", [&] { return file_drag.serve(); });
}

gui::Rectangle WindowTest::place_of(const std::string& landmark) {
  until(landmark, [&] { return sees(landmark); });
  return gui::landmarks().at(landmark);
}

ImVec2 WindowTest::on_screen(ImVec2 in_image) {
  return place_of("picture").min + document().view.to_pane(in_image);
}

Rgba WindowTest::colour_at(ImVec2 in_window) {
  Rgba colour = rgba_at(application_->screenshot(), static_cast<int>(in_window.x),
                        static_cast<int>(in_window.y));
  colour[3] = 255;
  return colour;
}

const StepReport& WindowTest::shown() const {
  const StepReport* report = runs().shown();
  if (report == nullptr) throw std::runtime_error("nothing is shown");
  return *report;
}

std::string WindowTest::file_of(const std::string& name, const Image& image) {
  save_image(folder / name, image);
  return folder / name;
}

}  // namespace warplens::test
