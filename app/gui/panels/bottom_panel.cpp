#include "gui/panels/bottom_panel.hpp"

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

void BottomPanel::draw(Playground& playground) {
  draw_tabs(playground);
  draw_switches(playground.scene);
  ImGui::Spacing();
  switch (tab_) {
    case Tab::timing: draw_timing(playground); break;
    case Tab::comparison: draw_comparison(playground); break;
    case Tab::device: draw_devices(playground); break;
  }
}

void BottomPanel::draw_tabs(Playground& playground) {
  const Tab before = tab_;
  if (toggle_button("Live timing", tab_ == Tab::timing) || key_pressed(ImGuiKey_T))
    tab_ = Tab::timing;
  explain("tab/timing", "The running version, stage by stage (T)");
  ImGui::SameLine(0, scaled(2));
  if (toggle_button("Compare all", tab_ == Tab::comparison) || key_pressed(ImGuiKey_C)) {
    tab_ = Tab::comparison;
    playground.start_comparison();
  }
  explain("tab/comparison", "Check and time every version of this filter (C)");
  ImGui::SameLine(0, scaled(2));
  if (toggle_button("Device", tab_ == Tab::device)) tab_ = Tab::device;
  explain("tab/device", "Choose a GPU, and see what it is made of");
  if (before == Tab::comparison && tab_ != before) playground.stop_comparison();
}

}  // namespace warplens::gui
