#pragma once

#include "core/parameters.hpp"
#include "gui/display/view_renderer.hpp"
#include "gui/widgets/canvas.hpp"

namespace warplens::gui {

/// A host image that can be zoomed, panned and clicked, with things drawn over it.
class PicturePane {
 public:
  /// Returns the pixel that was clicked in this frame.
  std::optional<Point> draw(const std::string& name, const Image& image, ImVec2 size);

  /// Brings a part of the image to the middle, as large as fits.
  void look_at(const Box& box) { wanted_ = box; }
  void fit() { view_.fit(); }
  [[nodiscard]] bool is_fitted() const { return view_.fitted(); }

  // Over the image that was drawn last. Pixels come row by row.
  void fill_pixels(const std::vector<Point>& pixels, ImVec4 colour) const;
  void draw_ring(const Box& box) const;
  void draw_label(std::string_view words) const;

 private:
  [[nodiscard]] ImVec2 in_window(int x, int y) const;

  Display display_;
  ViewRenderer renderer_;
  View view_;
  Canvas canvas_;
  std::optional<Box> wanted_;
};

}  // namespace warplens::gui
