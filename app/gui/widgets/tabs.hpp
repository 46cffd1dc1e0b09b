#pragma once

#include <format>
#include <span>

#include "classroom/navigation.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

/// A row of tabs, whose landmarks are "GROUP/WORD". `Tab` numbers the names. Returns whether one
/// was clicked.
template <class Tab>
bool draw_tabs(const char* group, std::span<const PageName> names, Tab& current) {
  if (are_details_hidden()) {
    ImGui::AlignTextToFramePadding();
    text(names[static_cast<size_t>(current)].title, colours::dim);
    return false;
  }
  bool clicked = false;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, scaled(2));
    if (toggle_button(names[i].title, current == static_cast<Tab>(i))) {
      current = static_cast<Tab>(i);
      clicked = true;
    }
    explain(std::format("{}/{}", group, names[i].word), names[i].tooltip);
  }
  return clicked;
}

}  // namespace warplens::gui
