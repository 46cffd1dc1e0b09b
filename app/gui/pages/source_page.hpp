#pragma once

#include "gui/pages/pages.hpp"

namespace warplens::gui {

/// The running version's file, its changes from the rung below, and its PTX.
class SourcePage {
 public:
  void draw(const PageContext& context);

 private:
  void draw_code(const PageContext& context);
  void draw_ptx(const PageContext& context);

  /// Among a run's files and kernels. One that it has not stands for its first.
  std::string file_;
  std::string kernel_;
};

}  // namespace warplens::gui
