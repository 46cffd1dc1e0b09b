#pragma once

#include "gui/pages/pages.hpp"

namespace warplens::gui {

/// Each launch of the subject, with its occupancy and what caps that.
void draw_launch_table(const PageContext& context);

}  // namespace warplens::gui
