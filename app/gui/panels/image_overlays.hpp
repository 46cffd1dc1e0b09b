// What is drawn over the picture.
#pragma once

#include "gui/display/display.hpp"
#include "gui/state/runs.hpp"
#include "gui/widgets/canvas.hpp"

namespace warplens::gui {

/// The divider, and the names of what lies on each side; or the difference view's legend.
void draw_captions(const View& view, const Runs& runs, const Display& display,
                   const Canvas& canvas);
/// Each pixel's values, once pixels are large enough to hold them.
void draw_pixel_values(const View& view, const Display& display, const Canvas& canvas);
void draw_simulation_progress(const Chain& chain, const Runs& runs, const Canvas& canvas);

/// "x 10, y 20: R 255 G 0 B 0 → 76", for a point of the image; empty outside it.
std::string describe_pixel(const Display& display, ImVec2 in_image);

}  // namespace warplens::gui
