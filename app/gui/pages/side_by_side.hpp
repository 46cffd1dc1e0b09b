// The kernels of two versions beside each other, each under its time.
#pragma once

#include "classroom/lesson_text.hpp"
#include "gui/pages/pages.hpp"
#include "gui/state/figures.hpp"

namespace warplens::gui {

/// The one that `Navigation::beside` names. Null if the running operation has no other such.
const Version* version_beside(const Version& running, const Navigation& navigation);

void draw_side_by_side(const PageContext& context, const Version& other);

/// The time of the selected step with this version, as a lesson's text would give it.
Phrase time_of_version(const Version& version, const FigureSources& sources);

}  // namespace warplens::gui
