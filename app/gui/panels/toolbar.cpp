// Files on the left, and ways of looking on the right.
#include <format>

#include "gui/panels/file_dialog.hpp"
#include "gui/panels/gallery.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

struct ModeButton {
  View::Mode mode;
  const char* label;
  ImGuiKey key;
  const char* tooltip;
};

constexpr std::array mode_buttons{
    ModeButton{View::Mode::input, "Input", ImGuiKey_I, "The picture before the filter (I)"},
    ModeButton{View::Mode::result, "Result", ImGuiKey_R, "The picture after the filter (R)"},
    ModeButton{View::Mode::wipe, "Wipe", ImGuiKey_W, "Before and after, with a line to drag (W)"},
    ModeButton{View::Mode::side_by_side, "Side by side", ImGuiKey_S,
               "Before and after, moving together (S)"},
    ModeButton{View::Mode::difference, "Difference", ImGuiKey_D,
               "Where the result differs from that of the CPU reference (D)"},
};

void draw_recent_files(Documents& documents) {
  ImGui::BeginDisabled(documents.recent().empty());
  if (ImGui::Button("Recent")) ImGui::OpenPopup("recent");
  ImGui::EndDisabled();
  explain("recent", "Files that were opened before");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(4)});
  ImGui::SetNextWindowSize({scaled(360), 0});
  if (!ImGui::BeginPopup("recent")) return;
  for (size_t i = 0; i < documents.recent().size(); ++i) {
    const std::filesystem::path& file = documents.recent()[i];
    const std::string name = std::format("recent/{}", i);
    if (row(name.c_str(), file.filename().string(), false)) documents.open({file});
    explain(name, file.string());
  }
  ImGui::EndPopup();
}

void draw_file_buttons(Playground& playground, FileDialog& dialog, Gallery& gallery) {
  Documents& documents = playground.documents;
  if (ImGui::Button("Open…") || key_pressed(ImGuiMod_Ctrl | ImGuiKey_O)) {
    dialog.ask_to_open(documents.current().file, [&](const auto& file) { documents.open({file}); });
  }
  explain("open", "Open an image (Ctrl+O), or drop one on the window");
  ImGui::SameLine();
  draw_recent_files(documents);
  ImGui::SameLine();
  if (ImGui::Button("Samples") || key_pressed(ImGuiKey_G)) gallery.open();
  explain("samples", "The gallery of sample images (G)");
  ImGui::SameLine();

  const auto& shown = playground.shown();
  ImGui::BeginDisabled(!shown);
  if ((ImGui::Button("Save…") || key_pressed(ImGuiMod_Ctrl | ImGuiKey_S)) && shown) {
    std::filesystem::path suggestion = documents.current().file;
    suggestion.replace_filename(
        std::format("{}-{}.png", suggestion.stem().string(), playground.scene.operation().name));
    dialog.ask_to_save(suggestion, [&](const auto& file) { playground.save(file); });
  }
  ImGui::EndDisabled();
  explain("save", "Save the result (Ctrl+S)");
}

void draw_file_stepper(Documents& documents) {
  if (documents.file_count() < 2) return;
  ImGui::SameLine();
  if (ImGui::Button("‹") || key_pressed(ImGuiKey_LeftBracket)) documents.step_through(-1);
  explain("previous", "The previous of the files that were opened together ([)");
  ImGui::SameLine();
  text(std::format("{} of {}", documents.file_index() + 1, documents.file_count()), colours::dim);
  ImGui::SameLine();
  if (ImGui::Button("›") || key_pressed(ImGuiKey_RightBracket)) documents.step_through(1);
  explain("next", "The next of the files that were opened together (])");
}

void draw_exposure(View& view) {
  ImGui::SetNextItemWidth(scaled(150));
  if (ImGui::SliderFloat("##exposure", &view.exposure, -10, 10, "exposure %+.1f",
                         ImGuiSliderFlags_AlwaysClamp) &&
      !view.shows_input_at(0)) {
    view.mode = View::Mode::wipe;
  }
  explain("exposure", "How bright the HDR input is shown, in stops. The filter does not see it.");
  ImGui::SameLine(0, scaled(16));
}

void draw_view_buttons(Playground& playground) {
  View& view = playground.view;
  const bool hdr = playground.documents.current().working.format() == Format::rgba32f;
  float width = scaled(hdr ? 166 + 110 : 110);
  for (const ModeButton& button : mode_buttons) {
    width += width_of(button.label) + 2 * ImGui::GetStyle().FramePadding.x + scaled(2);
  }
  same_line_from_right(width);

  if (hdr) draw_exposure(view);
  for (const ModeButton& button : mode_buttons) {
    if (toggle_button(button.label, view.mode == button.mode) || key_pressed(button.key))
      view.mode = button.mode;
    explain(std::format("view/{}", button.label), button.tooltip);
    ImGui::SameLine(0, scaled(2));
  }
  ImGui::SameLine(0, scaled(20));
  if (toggle_button("Fit", view.fitted(), scaled(44)) || key_pressed(ImGuiKey_F)) view.fit();
  explain("fit", "Show the whole picture (F). Scroll to zoom, and drag to pan.");
  ImGui::SameLine(0, scaled(2));
  if (toggle_button("1:1", view.zoom() == 1, scaled(44)) || key_pressed(ImGuiKey_A))
    view.zoom_to(1);
  explain("actual size", "Actual size: a pixel of the picture on each of the screen (A)");
}

}  // namespace

void draw_toolbar(Playground& playground, FileDialog& dialog, Gallery& gallery) {
  {
    const FontScope font(22, FontScope::Weight::bold);
    text_at(ImGui::GetCursorScreenPos() + ImVec2(0, scaled(13)), {0, 0.5F}, "Warplens",
            colours::accent);
  }
  ImGui::SetCursorPosX(scaled(112));
  draw_file_buttons(playground, dialog, gallery);
  draw_file_stepper(playground.documents);
  if (playground.navigation.page == Page::picture) draw_view_buttons(playground);
}

}  // namespace warplens::gui
