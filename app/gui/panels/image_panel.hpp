#pragma once

#include "gui/display/view_renderer.hpp"
#include "gui/panels/image_overlays.hpp"

namespace warplens::gui {

/// The picture, and what the mouse does on it.
class ImagePanel {
 public:
  void draw(Playground& playground);

  /// The values under the mouse.
  [[nodiscard]] const std::string& readout() const { return readout_; }

 private:
  enum class Drag : uint8_t { none, pan, wipe, box };

  void begin_drag(const Playground& playground, ImVec2 mouse, bool on_wipe);
  void follow_mouse(Playground& playground, const Canvas& canvas);
  void follow_box(Playground& playground, const Canvas& canvas, ImVec2 mouse) const;

  ViewRenderer renderer_;
  Drag drag_ = Drag::none;
  ImVec2 box_start_;  ///< In the image.
  float box_pane_left_ = 0;
  std::string readout_;
};

}  // namespace warplens::gui
