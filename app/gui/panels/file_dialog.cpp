#include "gui/panels/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <utility>

#include "core/errors.hpp"
#include "gui/widgets.hpp"
#include "io/image_files.hpp"

namespace warplens::gui {
namespace {

namespace fs = std::filesystem;

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home == nullptr ? "/" : home;
}

}  // namespace

void FileDialog::ask_to_open(const fs::path& near, Answer answer) {
  saving_ = false;
  name_.clear();
  ask(near.parent_path(), std::move(answer));
}

void FileDialog::ask_to_save(const fs::path& suggestion, Answer answer) {
  saving_ = true;
  name_ = suggestion.filename();
  ask(suggestion.parent_path(), std::move(answer));
}

void FileDialog::ask(const fs::path& folder, Answer answer) {
  answer_ = std::move(answer);
  opening_ = true;
  warned_about_.clear();
  if (!folder.empty()) {
    enter(folder);
  } else {
    enter(folder_.empty() ? "." : folder_);
  }
}

void FileDialog::enter(const fs::path& folder) {
  focus_name_ = true;
  try {
    std::vector<Entry> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code broken_link;
      const bool is_file = !entry.is_directory(broken_link);
      const std::string name = entry.path().filename();
      const bool ordinary = !name.starts_with('.') && (!is_file || has_image_extension(name));
      if (ordinary || all_files_) entries.push_back({is_file, name});
    }
    std::ranges::sort(entries);
    folder_ = fs::canonical(folder);
    entries_ = std::move(entries);
    problem_.clear();
  } catch (const fs::filesystem_error& error) {
    problem_ = std::format("cannot list {}: {}", folder.string(), error.code().message());
  }
}

void FileDialog::accept() {
  focus_name_ = true;
  if (name_.empty()) return;
  fs::path file = name_.starts_with("~/") ? home_folder() / name_.substr(2) : folder_ / name_;
  std::error_code unreadable;
  if (fs::is_directory(file, unreadable)) {
    name_.clear();
    enter(file);
    return;
  }
  if (saving_) {
    if (!file.has_extension()) file += ".png";
    try {
      expect_image_extension(file.filename());
    } catch (const UsageError& error) {
      problem_ = error.what();
      return;
    }
    if (fs::exists(file, unreadable) && std::exchange(warned_about_, file) != file) {
      problem_ = file.filename().string() + " exists. Save again to replace it.";
      return;
    }
  }
  ImGui::CloseCurrentPopup();
  answer_(file);
}

void FileDialog::draw() {
  const char* title = saving_ ? "Save the result" : "Open an image";
  if (std::exchange(opening_, false)) ImGui::OpenPopup(title);
  if (!begin_dialog(title, {720, 520})) return;
  draw_folder_bar();
  draw_entries();
  draw_name_and_buttons();
  ImGui::EndPopup();
}

void FileDialog::draw_folder_bar() {
  if (ImGui::Button("Up")) enter(folder_.parent_path());
  explain("dialog/up", "The folder above");
  ImGui::SameLine();
  if (ImGui::Button("Home")) enter(home_folder());
  ImGui::SameLine();
  text(shortened(folder_, ImGui::GetContentRegionAvail().x - scaled(100)), colours::dim);
  same_line_from_right(scaled(88));
  if (ImGui::Checkbox("All files", &all_files_)) enter(folder_);
}

void FileDialog::draw_entries() {
  const float below = ImGui::GetFrameHeightWithSpacing() + ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild("entries", {0, -below}, ImGuiChildFlags_Borders);
  const Entry* clicked = nullptr;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      const ImGuiSelectableFlags flags =
          ImGuiSelectableFlags_NoAutoClosePopups | ImGuiSelectableFlags_AllowDoubleClick;
      if (row(std::to_string(i).c_str(), entry.is_file ? entry.name : entry.name + '/',
              entry.name == name_, flags)) {
        clicked = &entry;
      }
      explain("dialog/entry/" + entry.name, "");
    }
  }
  ImGui::EndChild();

  // Only a double click enters a folder, or its second half would land on what lies inside.
  if (clicked == nullptr) return;
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (clicked->is_file || !saving_) {
    name_ = clicked->name;
    if (twice) accept();
  } else if (twice) {
    enter(folder_ / clicked->name);
  }
}

void FileDialog::draw_name_and_buttons() {
  const float button_width = scaled(84);
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-2 * (button_width + ImGui::GetStyle().ItemSpacing.x));
  ImGui::InputTextWithHint("##name", "A name, or a whole path", &name_,
                           ImGuiInputTextFlags_AutoSelectAll);
  explain("dialog/name", "");
  // Not by key repeat, which would also answer the question about replacing a file.
  const bool fresh_enter = ImGui::IsKeyPressed(ImGuiKey_Enter, false) ||
                           ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
  ImGui::SameLine();
  if (toggle_button(saving_ ? "Save" : "Open", true, button_width) || fresh_enter) accept();
  explain("dialog/accept", "");
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {button_width, 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  text(shortened(problem_, ImGui::GetContentRegionAvail().x), colours::warm);
}

}  // namespace warplens::gui
