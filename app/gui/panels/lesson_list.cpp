#include <format>

#include "gui/panels/dialogs.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_lesson_row(Dialogs& dialogs, Classroom& classroom, const ShippedLesson& lesson,
                     size_t number) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x - scaled(84), scaled(70));
  ImGui::PushID(lesson.file.c_str());
  const bool keyed = number < 10 && character_typed_anywhere(static_cast<char>('0' + number));
  if (ImGui::Button("##lesson", size) || keyed) {
    classroom.open_shipped(lesson);
    ImGui::CloseCurrentPopup();
  }
  explain(std::format("lesson/{}", number),
          number < 10 ? std::format("Begin this lesson ({})", number) : "Begin this lesson");
  ImGui::SameLine();
  if (ImGui::Button("Copy…", {-FLT_MIN, size.y})) {
    dialogs.ask_to_copy(lesson);
    ImGui::CloseCurrentPopup();
  }
  explain(std::format("lesson/{}/copy", number),
          "Save it as a text file of your own, and open that");
  ImGui::PopID();

  {
    const FontScope font(26, FontScope::Weight::bold);
    text_at(corner + ImVec2(scaled(24), size.y / 2), {0.5F, 0.5F}, std::to_string(number),
            colours::accent);
  }
  const float width = size.x - scaled(56);
  {
    const FontScope font(FontScope::body, FontScope::Weight::bold);
    text_at(corner + ImVec2(scaled(48), scaled(6)), {0, 0}, shortened(lesson.title, width));
  }
  const FontScope font(FontScope::small);
  ImGui::GetWindowDrawList()->AddText(
      nullptr, 0, corner + ImVec2(scaled(48), scaled(29)), ImGui::GetColorU32(colours::dim),
      shortened(lesson.summary, 1.8F * width).c_str(), nullptr, width);
}

}  // namespace

void draw_lesson_list(Dialogs& dialogs, Classroom& classroom) {
  const std::vector<ShippedLesson>& lessons = shipped_lessons();
  if (ImGui::BeginTable("lessons", 2)) {
    for (size_t i = 0; i < lessons.size(); ++i) {
      if (i % ((lessons.size() + 1) / 2) == 0) ImGui::TableNextColumn();
      draw_lesson_row(dialogs, classroom, lessons[i], i + 1);
    }
    ImGui::EndTable();
  }
  if (button("Open your own…", "lessons/open", "Open a lesson from a file")) {
    dialogs.ask_to_open_lesson();
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
}

}  // namespace warplens::gui
