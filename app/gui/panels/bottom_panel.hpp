#pragma once

#include "gui/state/playground.hpp"

namespace warplens::gui {

/// The tabs under the picture, and the switches that say how times are taken.
class BottomPanel {
 public:
  void draw(Playground& playground);

 private:
  enum class Tab : uint8_t { timing, comparison, device };

  void draw_tabs(Playground& playground);

  Tab tab_ = Tab::timing;
};

}  // namespace warplens::gui
