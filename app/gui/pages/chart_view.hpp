#pragma once

#include <imgui.h>

#include "studies/study.hpp"

namespace warplens::gui {

void draw_chart(const studies::Chart& chart, ImVec2 size);

}  // namespace warplens::gui
