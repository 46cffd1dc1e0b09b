#pragma once

#include "studies/study.hpp"

namespace warplens::gui {

/// Fills the room that is left. `origin` is for its export.
void draw_chart(const studies::Chart& chart, const std::string& origin);

}  // namespace warplens::gui
