#include "gui/speaker_window.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <cmath>
#include <ctime>
#include <format>

#include "gui/lessons/lesson_panel.hpp"
#include "gui/widgets/panel.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

constexpr Size speaker_window_size{960, 600};

std::string time_of_day() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return std::format("{:02}:{:02}", local.tm_hour, local.tm_min);
}

void draw_clocks(Classroom& classroom) {
  const auto seconds = duration_cast<std::chrono::seconds>(Clock::now() - classroom.began_at());
  {
    const FontScope font(44, FontScope::Weight::bold);
    text(std::format("{}:{:02}", seconds.count() / 60, seconds.count() % 60), colours::accent);
    mark("speaker/clock");
    same_line_from_right(width_of(time_of_day()));
    text(time_of_day(), colours::dim);
  }
  if (button("Restart the clock", "speaker/restart", "Count the lesson's time from now"))
    classroom.restart_clock();
}

/// Its figures are unknown until it runs.
void draw_next_screen(const Classroom& classroom, Device device, LessonPictures& pictures) {
  heading("NEXT");
  if (!classroom.has_next()) {
    text("This is the last step.", colours::dim);
    return;
  }
  const LessonStep& step =
      classroom.lesson()->steps.at(classroom.index() + (classroom.is_asking() ? 0 : 1));
  const LessonScreen& screen = classroom.is_asking() && step.answer ? *step.answer : step.first;
  {
    const FontScope font(22, FontScope::Weight::bold);
    wrapped_text(classroom.is_asking() ? "The answer" : step.title, colours::text);
    mark("speaker/next/" + step.title);
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  draw_prose(preview_of(screen.text, device), {.width = room.x, .tallest_picture = room.y},
             pictures);
}

}  // namespace

SpeakerWindow::SpeakerWindow(const Window& main)
    : window_(speaker_window_size, true, Window::Role::second), toolkit_(window_) {
  glfwSetWindowTitle(window_.handle(), "Speaker's notes - Warplens");
  glfwSwapInterval(0);  // The main window has waited for the screen already.
  window_.move_away_from(main);
  glfwShowWindow(window_.handle());
}

bool SpeakerWindow::update(Classroom& classroom, const StepText& text, Appearance& appearance) {
  toolkit_.make_current();
  const bool has_input = !ImGui::GetCurrentContext()->InputEventsQueue.empty();
  const float scale = static_cast<float>(window_.size().height) / speaker_window_size.height;
  toolkit_.set_look(appearance.theme, std::max(std::floor(scale * 8) / 8, 0.75F));
  Toolkit::lay_out([&] {
    draw(classroom, text);
    answer_lesson_keys(classroom, true);
    if (key_pressed(ImGuiKey_O) || glfwWindowShouldClose(window_.handle()) == GLFW_TRUE)
      appearance.shows_notes = false;
  });
  return has_input;
}

void SpeakerWindow::draw(Classroom& classroom, const StepText& text) {
  const ImVec2 all = ImGui::GetMainViewport()->Size;
  const float left = std::round(all.x * 0.58F);
  const auto draw_notes = [&] {
    gui::text(std::format("Step {} of {}", classroom.index() + 1, classroom.lesson()->steps.size()),
              colours::dim);
    {
      const FontScope font(28, FontScope::Weight::bold);
      wrapped_text(text.title, colours::text);
    }
    if (text.notes.empty()) wrapped_text("This step has no notes.");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    draw_prose(text.notes, {.font_size = 24, .width = room.x, .tallest_picture = room.y},
               pictures_);
    if (!text.notes.empty()) mark("speaker/notes");
  };
  const auto draw_side = [&] {
    draw_clocks(classroom);
    draw_next_screen(classroom, text.device, pictures_);
  };
  panel("notes", {0, 0}, {left - 1, all.y}, {18, 14}, draw_notes, ImGuiWindowFlags_None);
  panel("next", {left, 0}, {all.x - left, all.y}, {18, 14}, draw_side, ImGuiWindowFlags_None);
}

void SpeakerWindow::paint() const {
  toolkit_.make_current();
  toolkit_.paint();
  glfwSwapBuffers(window_.handle());
}

}  // namespace warplens::gui
