#pragma once

#include "gui/pages/debugger/debug_page.hpp"
#include "gui/pages/inside_page.hpp"
#include "gui/pages/source_page.hpp"
#include "gui/pages/warp_page.hpp"

namespace warplens::gui {

/// The pages besides the picture, and the keys that choose among them all.
struct PageSet {
  explicit PageSet(std::function<void()> wake) : queries(std::move(wake)) {}

  static void answer_keys(Page& page);
  void draw_page(const Document& document, const Runs& runs, WindowState& window);

  InsidePage inside;
  SourcePage source;
  WarpPage warps;
  DebugPage debug;
  AsyncQueries queries;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace warplens::gui
