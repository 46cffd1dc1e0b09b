#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {

void draw_message(Playground& playground, ImVec2 foot, float width) {
  Notice& notice = playground.notice;
  std::string message;
  if (playground.navigation.page == Page::picture)  // The other pages say these themselves.
    message =
        playground.run_problem().empty() ? playground.display.failure() : playground.run_problem();
  if (!message.empty() && playground.scene.device().is_remote())
    message += ". Reconnect, under Device, tries again.";
  if (notice.visible()) message = notice.message();
  if (message.empty()) return;

  const bool is_error = !notice.visible() || notice.is_error();
  ImGui::PushStyleColor(ImGuiCol_WindowBg, is_error ? colours::rgb(0x7a2a22) : colours::selected);
  begin_overlay("message", foot, {0.5F, 1}, notice.visible() ? 0 : ImGuiWindowFlags_NoInputs);
  ImGui::PopStyleColor();
  ImGui::PushTextWrapPos(width);
  text(message, is_error ? colours::white : colours::text);
  ImGui::PopTextWrapPos();
  if (notice.visible()) {
    explain("notice", "Click or press Esc to dismiss");
    if (ImGui::IsItemClicked() || key_pressed(ImGuiKey_Escape)) notice.dismiss();
  }
  ImGui::End();
}

}  // namespace warplens::gui
