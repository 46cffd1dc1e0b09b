#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

const char* presenting_label(const Appearance& appearance) {
  return appearance.is_presenting ? "Leave" : "Present";
}

const char* theme_label(const Appearance& appearance) {
  return appearance.theme == Theme::dark ? "Light" : "Dark";
}

/// A button that is not drawn while details are hidden. Its key still works.
bool is_chosen(const char* label, const std::string& name, std::string_view tooltip, bool by_key) {
  if (are_details_hidden()) return by_key;
  const bool is_clicked = button(label, name, tooltip);
  ImGui::SameLine();
  return is_clicked || by_key;
}

}  // namespace

void draw_appearance_buttons(Appearance& appearance, const Notice& notice) {
  if (is_chosen(presenting_label(appearance), "present",
                "Full screen and large type, for a projector (F11); Esc leaves",
                key_pressed(ImGuiKey_F11)))
    appearance.is_presenting = !appearance.is_presenting;
  if (key_pressed(ImGuiKey_Escape) && !notice.visible()) appearance.is_presenting = false;
  if (is_chosen(theme_label(appearance), "theme",
                "The other theme; the light one suits a lit room (N)", key_pressed(ImGuiKey_N)))
    appearance.theme = appearance.theme == Theme::dark ? Theme::light : Theme::dark;
}

void draw_window_buttons(Appearance& appearance, const Notice& notice, Dialogs& dialogs,
                         Classroom& classroom) {
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, scaled(2));
  if (!are_details_hidden())
    same_line_from_right(
        width_of_buttons({"Lessons", presenting_label(appearance), theme_label(appearance), "?"}));
  const bool wants_lessons = is_chosen("Lessons", "lessons", "The course, and your own lessons (L)",
                                       key_pressed(ImGuiKey_L));
  draw_appearance_buttons(appearance, notice);
  const bool wants_keys = is_chosen("?", "keys", "List the keys (?)", character_typed('?'));
  ImGui::PopStyleVar();

  if (wants_lessons) ImGui::OpenPopup("Lessons");
  if (wants_keys) ImGui::OpenPopup("Keys");
  if (begin_dialog("Lessons", {1080, 0})) {
    draw_lesson_list(dialogs, classroom);
    end_dialog_with_close_button("lessons");
  }
  if (begin_dialog("Keys", {1000, 0})) {
    draw_key_list();
    end_dialog_with_close_button("keys");
  }
}

}  // namespace warplens::gui
