// Shapes that the views share. They are drawn at points of the screen, outside the layout.
#pragma once

#include <string>

#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

void fill_rectangle(Rectangle place, ImVec4 colour, float rounding = 0);
void outline_rectangle(Rectangle place, ImVec4 colour, float thickness);
/// The thickness is in the design's units.
void draw_arrow(ImVec2 from, ImVec2 to, ImVec4 colour, float thickness);
/// In the middle, and as much smaller than `size` as it must be to fit.
void draw_fitted_text(Rectangle place, std::string_view words, float size, ImVec4 colour);

/// Whether the mouse is over it, in the current ImGui window.
bool is_hovered(Rectangle place);
/// For something that is drawn and is no item.
void show_tooltip(std::string_view words);

}  // namespace warplens::gui
