#pragma once

#include "gui/pages/inside_page.hpp"
#include "gui/pages/source_page.hpp"
#include "gui/pages/warp_page.hpp"

namespace warplens::gui {

/// The pages besides the picture, and the tabs that choose among them all.
struct PageSet {
  explicit PageSet(std::function<void()> wake) : inquirer(std::move(wake)) {}

  static void draw_strip(Playground& playground);
  void draw_page(Playground& playground);

  InsidePage inside;
  SourcePage source;
  WarpPage warps;
  Inquirer inquirer;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace warplens::gui
