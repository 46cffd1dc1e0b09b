#pragma once

#include "export/lesson_player.hpp"

namespace warplens::gui {

/// A whole lesson as one HTML page, which loads nothing and has no script. It leaves out the
/// speaker's notes.
std::string lesson_as_html(const Lesson& lesson, const std::vector<PlayedStep>& steps);

}  // namespace warplens::gui
