#include "gui/pages/pages.hpp"

#include <format>

#include "engine/resolve.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

void draw_in_the_middle(const std::string& words, ImVec4 colour) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = room.x * 0.8F;
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, width);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, ImGui::GetCursorScreenPos() + (room - size) / 2,
                                      ImGui::GetColorU32(colour), words.c_str(), nullptr, width);
  ImGui::Dummy(room);
}

void draw_waiting(const std::string& problem, double progress) {
  if (problem.empty()) {
    draw_in_the_middle(std::format("Working it out… {:.0f}%", 100 * progress), colours::dim);
    return;
  }
  draw_in_the_middle("Nothing to show: " + problem + '.', colours::warm);
  mark("problem");
}

bool can_be_simulated(const Subject& subject) {
  const Version& version = subject.version();
  std::string why = why_not_on(Device::simulator(), version);
  if (!why.empty()) why = "is NVIDIA's closed library, whose kernels cannot be looked into";
  if (!version.needs_gpu()) why = "runs on the CPU, and has no kernels";
  if (why.empty()) return true;
  draw_in_the_middle(std::format("{} {}. Pick a CUDA version on the left.", version.name, why),
                     colours::dim);
  mark("problem");
  return false;
}

std::string describe_simulation(const StepReport& report, const Picture& picture) {
  const bool is_reduced = report.size.area() != picture.working.size().area();
  return std::format("Simulated{} {}×{}", is_reduced ? ", reduced to" : " at", report.size.width,
                     report.size.height);
}

ImVec4 colour_of(Origin::Kind kind) {
  return std::array{colours::measured, colours::recorded, colours::simulated, colours::predicted}
      .at(static_cast<size_t>(kind));
}

void draw_origin(const std::string& words, ImVec4 colour) {
  ImGui::SameLine();
  const FontScope font(FontScope::small);
  const std::string fitted = shortened(words, ImGui::GetContentRegionAvail().x);
  same_line_from_right(width_of(fitted));
  text(fitted, colour);
  explain("origin", words);
}

}  // namespace warplens::gui
