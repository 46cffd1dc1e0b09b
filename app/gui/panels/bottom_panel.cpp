#include <utility>

#include "gui/panels/panels.hpp"
#include "gui/widgets/tabs.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_switches(TimingOptions& timing, const Chain& chain) {
  constexpr std::array labels{"Live", "Cold cache", "Copy through host"};
  const ImGuiStyle& style = ImGui::GetStyle();
  const float card_width = scaled(140);
  float width = 3 * scaled(16) + card_width + width_of("Predict for") + style.ItemSpacing.x;
  for (const char* label : labels)
    width += ImGui::GetFrameHeight() + style.ItemInnerSpacing.x + width_of(label);
  same_line_from_right(width);

  text("Predict for", colours::dim);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(card_width);
  draw_card_choice(timing.card, chain.device());
  ImGui::SameLine(0, scaled(16));
  ImGui::BeginDisabled(chain.is_simulated());
  ImGui::Checkbox(labels[0], &timing.live);
  ImGui::EndDisabled();
  if (!chain.is_simulated() && key_pressed(ImGuiKey_Space)) timing.live = !timing.live;
  explain("live", "Keep running the filter, for fresh times (Space)");
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox(labels[1], &timing.cold_cache);
  explain("cold cache",
          "Overwrite the GPU's L2 cache before each run. Otherwise a picture that fits in it "
          "never comes from memory. Predictions follow this too.");
  ImGui::BeginDisabled(!chain.device().is_gpu());
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox(labels[2], &timing.force_host_copy);
  if (chain.device().is_gpu() && key_pressed(ImGuiKey_H))
    timing.force_host_copy = !timing.force_host_copy;
  explain("host copy",
          "Download each result and upload it to OpenGL, to see what interop saves (H)");
  ImGui::EndDisabled();
}

}  // namespace

void draw_bottom_panel(Chain& chain, Runs& runs, WindowState& window, const Screen& screen,
                       const std::function<void()>& draw_video) {
  using Tab = Navigation::PictureTab;
  Tab& tab = window.navigation.picture_tab;
  Tab chosen = tab;
  const bool clicked = draw_tabs("tab", picture_tabs, chosen);
  if (key_pressed(ImGuiKey_T)) chosen = Tab::timing;
  if (key_pressed(ImGuiKey_C) || (clicked && chosen == Tab::comparison)) {
    chosen = Tab::comparison;
    runs.start_comparison();
  }
  if (std::exchange(tab, chosen) == Tab::comparison && chosen != Tab::comparison)
    runs.stop_comparison();

  if (tab != Tab::video && !are_details_hidden()) {
    draw_switches(window.timing, chain);
    ImGui::Spacing();
  }
  switch (tab) {
    case Tab::timing: draw_timing(runs, chain, window.navigation, window.hidden_answers); break;
    case Tab::comparison: draw_comparison(runs); break;
    case Tab::device: draw_devices(chain, runs, window, screen); break;
    case Tab::video: draw_video(); break;
  }
}

}  // namespace warplens::gui
