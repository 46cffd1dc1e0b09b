// What is drawn over the picture.
#pragma once

#include "gui/state/playground.hpp"

namespace warplens::gui {

/// Where the view lies in the window, whose units need not be the screen's pixels.
struct Canvas {
  ImVec2 corner;
  ImVec2 size;
  float pixels_per_unit = 1;

  [[nodiscard]] ImVec2 to_view(ImVec2 in_window) const {
    return (in_window - corner) * pixels_per_unit;
  }
  [[nodiscard]] ImVec2 to_window(ImVec2 in_view) const {
    return corner + in_view / pixels_per_unit;
  }
};

/// The divider, and the names of what lies on each side; or the difference view's legend.
void draw_captions(const Playground& playground, const Canvas& canvas);
/// Each pixel's values, once pixels are large enough to hold them.
void draw_pixel_values(const Playground& playground, const Canvas& canvas);
void draw_simulation_progress(const Playground& playground, const Canvas& canvas);

/// "x 10, y 20: 255 0 0 → 76", for a point of the image; empty outside it.
std::string describe_pixel(const Display& display, ImVec2 in_image);

}  // namespace warplens::gui
