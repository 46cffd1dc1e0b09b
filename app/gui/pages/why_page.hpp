#pragma once

#include "gui/pages/pages.hpp"

namespace warplens::gui {

/// The studies. One that needs a GPU shows a prediction or the record where there is none.
void draw_why_page(const PageContext& context);
/// The same for those of the card itself, which need no subject.
void draw_experiments_page(const PageContext& context);

}  // namespace warplens::gui
