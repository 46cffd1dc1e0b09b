#pragma once

#include <map>
#include <string>

#include "core/memory.hpp"

namespace warplens::gui {

struct GraphicsSurvey {
  std::string renderer;
  /// For each usable GPU, why it cannot write to a texture; empty where it can.
  std::map<Device, std::string> interop_problems;
};

/// Opens a hidden window and tries interop for real. Throws Error where there is no display.
GraphicsSurvey survey_graphics();

}  // namespace warplens::gui
