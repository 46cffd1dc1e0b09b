#include <utility>

#include "gui/pages/pages.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_switches(Scene& scene) {
  constexpr std::array labels{"Live", "Cold cache", "Copy through host"};
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = 2 * scaled(16);
  for (const char* label : labels)
    width += ImGui::GetFrameHeight() + style.ItemInnerSpacing.x + width_of(label);
  same_line_from_right(width);

  ImGui::BeginDisabled(scene.is_simulated());
  ImGui::Checkbox(labels[0], &scene.live);
  ImGui::EndDisabled();
  if (key_pressed(ImGuiKey_Space)) scene.live = !scene.live;
  explain("live", "Keep running the filter, for fresh times (Space)");
  ImGui::BeginDisabled(!scene.device().is_gpu());
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox(labels[1], &scene.cold_cache);
  explain("cold cache",
          "Overwrite the GPU's L2 cache before each run. Otherwise a picture that fits in it "
          "never comes from memory.");
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox(labels[2], &scene.force_host_copy);
  if (scene.device().is_gpu() && key_pressed(ImGuiKey_H))
    scene.force_host_copy = !scene.force_host_copy;
  explain("host copy",
          "Download each result and upload it to OpenGL, to see what interop saves (H)");
  ImGui::EndDisabled();
}

}  // namespace

void draw_bottom_panel(Playground& playground) {
  using Tab = Navigation::PictureTab;
  Tab& tab = playground.navigation.picture_tab;
  auto current = static_cast<size_t>(tab);
  const bool clicked = draw_tabs("tab", picture_tabs, current);
  Tab chosen = key_pressed(ImGuiKey_T) ? Tab::timing : static_cast<Tab>(current);
  if (key_pressed(ImGuiKey_C) || (clicked && chosen == Tab::comparison)) {
    chosen = Tab::comparison;
    playground.start_comparison();
  }
  if (std::exchange(tab, chosen) == Tab::comparison && chosen != Tab::comparison)
    playground.stop_comparison();

  draw_switches(playground.scene);
  ImGui::Spacing();
  switch (tab) {
    case Tab::timing: draw_timing(playground); break;
    case Tab::comparison: draw_comparison(playground); break;
    case Tab::device: draw_devices(playground); break;
  }
}

}  // namespace warplens::gui
