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

/// Beside the document, and named after it.
std::filesystem::path suggest_name(const Playground& playground, const char* extension) {
  std::filesystem::path file = playground.documents.current().file;
  std::string name = file.stem();
  for (const Step& step : playground.scene.steps()) name += '-' + step.operation;
  return file.replace_filename(name + extension);
}

void ask_to_open(const Desk& desk) {
  FileDialog::Kind kind = FileDialog::images("Open an image, a scene, a lesson or a kernel");
  kind.extensions.insert(kind.extensions.end(), {".toml", ".cu"});
  desk.dialog.ask_to_open(kind, desk.playground.documents.current().file,
                          [desk](const auto& file) { desk.open({file}); });
}

void draw_save_choices(SaveChoices& choices) {
  ImGui::AlignTextToFramePadding();
  text("JPEG and WebP quality");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(170));
  if (ImGui::SliderInt("##quality", &choices.quality, 1, 100, "%d",
                       ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoInput))
    choices.lossless_webp = false;
  explain("dialog/quality",
          "A lower quality makes a smaller file. It applies to a name that ends in .jpg or .webp.");
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox("Lossless WebP", &choices.lossless_webp);
  explain("dialog/lossless", "Keep every pixel of a WebP file exact, whatever the quality is");
  ImGui::SameLine(0, scaled(16));
  ImGui::Checkbox("Leave out metadata", &choices.strip);
  explain("dialog/strip",
          "Leave out the photo's EXIF data, which may say when, where and with which camera it was "
          "taken. Otherwise JPEG, PNG and WebP keep it.");
}

void ask_to_save_result(const Desk& desk) {
  const FileDialog::Kind kind{
      "Save the result", {image_extensions.begin(), image_extensions.end()}, [desk] {
        draw_save_choices(desk.playground.documents.save_choices);
      }};
  desk.dialog.ask_to_save(kind, suggest_name(desk.playground, ".png"),
                          [desk](const auto& file) { desk.playground.save(file); });
}

void ask_to_save_scene(const Desk& desk) {
  desk.dialog.ask_to_save({"Save the scene", {".toml"}}, suggest_name(desk.playground, ".toml"),
                          [desk](const auto& file) { desk.classroom.save_scene(file); });
}

void draw_recent_files(const Desk& desk) {
  const std::vector<std::filesystem::path>& recent = desk.playground.documents.recent();
  if (button("Recent", "recent", "Files that were opened before", !recent.empty()))
    ImGui::OpenPopup("recent");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(4)});
  ImGui::SetNextWindowSize({scaled(360), 0});
  if (!ImGui::BeginPopup("recent")) return;
  for (size_t i = 0; i < recent.size(); ++i) {
    const std::string name = std::format("recent/{}", i);
    if (row(name.c_str(), recent[i].filename().string(), false)) desk.open({recent[i]});
    explain(name, recent[i].string());
  }
  ImGui::EndPopup();
}

void draw_file_buttons(const Desk& desk) {
  if (button("Open…", "open",
             "Open an image, a scene, a lesson or a kernel (Ctrl+O), or drop one on the window"))
    ask_to_open(desk);
  ImGui::SameLine();
  draw_recent_files(desk);
  ImGui::SameLine();
  if (button("Samples", "samples", "The gallery of sample images (G)")) desk.gallery.open();
  ImGui::SameLine();
  const bool has_result = desk.playground.result() != nullptr;
  if (button("Save…", "save", "Save the result (Ctrl+S)", has_result)) ask_to_save_result(desk);
  ImGui::SameLine();
  if (button("Scene…", "save scene",
             "Save the image's name, the chain and the view, to open again or to run over a folder "
             "(Ctrl+E)",
             has_result)) {
    ask_to_save_scene(desk);
  }
}

void draw_file_stepper(Documents& documents) {
  if (documents.file_count() < 2) return;
  ImGui::SameLine();
  if (button("‹", "previous", "The previous of the files that were opened together ([)"))
    documents.step_through(-1);
  ImGui::SameLine(0, scaled(4));
  text(std::format("{}/{}", documents.file_index() + 1, documents.file_count()), colours::dim);
  ImGui::SameLine(0, scaled(4));
  if (button("›", "next", "The next of the files that were opened together (])"))
    documents.step_through(1);
}

void draw_exposure(View& view) {
  ImGui::SetNextItemWidth(scaled(120));
  if (ImGui::SliderFloat("##exposure", &view.exposure, -10, 10, "exposure %+.1f",
                         ImGuiSliderFlags_AlwaysClamp) &&
      !view.shows_input_at(0)) {
    view.mode = View::Mode::wipe;
  }
  explain("exposure", "How bright the HDR input is shown, in stops. The filter does not see it.");
  ImGui::SameLine(0, scaled(8));
}

void draw_view_buttons(Playground& playground) {
  View& view = playground.view;
  const bool hdr = playground.documents.current().working.format() == Format::rgba32f;
  float width = scaled(hdr ? 128 + 100 : 100);
  for (const ModeButton& each : mode_buttons) {
    width += width_of(each.label) + 2 * ImGui::GetStyle().FramePadding.x + scaled(2);
  }
  same_line_from_right(width);

  if (hdr) draw_exposure(view);
  for (const ModeButton& each : mode_buttons) {
    if (toggle_button(each.label, view.mode == each.mode)) view.mode = each.mode;
    explain(std::format("view/{}", each.label), each.tooltip);
    ImGui::SameLine(0, scaled(2));
  }
  ImGui::SameLine(0, scaled(10));
  if (toggle_button("Fit", view.fitted(), scaled(44))) view.fit();
  explain("fit", "Show the whole picture (F). Scroll to zoom, and drag to pan.");
  ImGui::SameLine(0, scaled(2));
  if (toggle_button("1:1", view.zoom() == 1, scaled(44))) view.zoom_to(1);
  explain("actual size", "Actual size: a pixel of the picture on each of the screen (A)");
}

}  // namespace

void answer_toolbar_keys(const Desk& desk) {
  Playground& playground = desk.playground;
  if (key_pressed(ImGuiMod_Ctrl | ImGuiKey_O)) ask_to_open(desk);
  if (key_pressed(ImGuiKey_G)) desk.gallery.open();
  if (key_pressed(ImGuiKey_LeftBracket)) playground.documents.step_through(-1);
  if (key_pressed(ImGuiKey_RightBracket)) playground.documents.step_through(1);
  if (playground.result() == nullptr) return;
  if (key_pressed(ImGuiMod_Ctrl | ImGuiKey_S) && !playground.navigation.shows_editor())
    ask_to_save_result(desk);
  if (key_pressed(ImGuiMod_Ctrl | ImGuiKey_E)) ask_to_save_scene(desk);
  if (!playground.navigation.shows_picture()) return;
  for (const ModeButton& each : mode_buttons) {
    if (key_pressed(each.key)) playground.view.mode = each.mode;
  }
  if (key_pressed(ImGuiKey_F)) playground.view.fit();
  if (key_pressed(ImGuiKey_A)) playground.view.zoom_to(1);
}

void draw_toolbar(const Desk& desk) {
  Playground& playground = desk.playground;
  {
    const FontScope font(22, FontScope::Weight::bold);
    text_at(ImGui::GetCursorScreenPos() + ImVec2(0, scaled(13)), {0, 0.5F}, "Warplens",
            colours::accent);
  }
  ImGui::SetCursorPosX(scaled(112));
  draw_file_buttons(desk);
  draw_file_stepper(playground.documents);
  if (playground.navigation.shows_picture()) draw_view_buttons(playground);
}

}  // namespace warplens::gui
