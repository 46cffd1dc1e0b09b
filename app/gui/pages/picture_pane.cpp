#include "gui/pages/picture_pane.hpp"

#include <cmath>
#include <utility>

#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

std::optional<Point> PicturePane::draw(const std::string& name, const Image& image, ImVec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  canvas_ = {ImGui::GetCursorScreenPos(),
             {std::max(std::floor(size.x), 2.0F), std::max(std::floor(size.y), 2.0F)},
             io.DisplayFramebufferScale.x};
  if (display_.result().image_id() != image.id()) display_.show(image, image);
  ImGui::InvisibleButton(name.c_str(), canvas_.size);
  mark(name);
  if (!display_.has_picture()) {
    draw_label(display_.failure());
    return {};
  }

  view_.mode = View::Mode::result;
  view_.lay_out(canvas_.size * canvas_.pixels_per_unit, image.size());
  if (const std::optional<Box> box = std::exchange(wanted_, {})) {
    const ImVec2 corner(box->left, box->top);
    const ImVec2 extent = ImVec2(box->right, box->bottom) - corner;
    view_.zoom_to(0.7F * std::min(view_.size().x / extent.x, view_.size().y / extent.y));
    view_.pan(view_.size() / 2 - view_.to_pane(corner + extent / 2));
  }
  const ImVec2 mouse = canvas_.to_view(io.MousePos);
  if (ImGui::IsItemHovered() && io.MouseWheel != 0)
    view_.zoom_to(view_.zoom() * std::pow(1.25F, io.MouseWheel), mouse);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
    view_.pan(io.MouseDelta * canvas_.pixels_per_unit);
  if (key_pressed(ImGuiKey_F)) fit();
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{renderer_.render(display_, view_, 0)},
                                       canvas_.corner, canvas_.corner + canvas_.size);

  const ImVec2 at = view_.to_image(mouse + ImVec2(0.5F, 0.5F));
  const Point pixel{static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y))};
  const bool was_dragged =
      io.MouseDragMaxDistanceSqr[0] > io.MouseDragThreshold * io.MouseDragThreshold;
  const bool is_inside =
      pixel.x >= 0 && pixel.y >= 0 && pixel.x < image.size().width && pixel.y < image.size().height;
  if (ImGui::IsItemDeactivated() && !was_dragged && is_inside) return pixel;
  return {};
}

ImVec2 PicturePane::in_window(int x, int y) const {
  return canvas_.to_window(view_.to_pane({static_cast<float>(x), static_cast<float>(y)}));
}

void PicturePane::fill_pixels(const std::vector<Point>& pixels, ImVec4 colour) const {
  constexpr int most_runs = 8000;  // ImGui numbers a list's vertices in 16 bits.
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  drawing.PushClipRect(canvas_.corner, canvas_.corner + canvas_.size, true);
  int runs = 0;
  for (size_t first = 0, last = 0; first < pixels.size() && runs++ < most_runs; first = ++last) {
    while (last + 1 < pixels.size() &&
           pixels[last + 1] == Point{pixels[last].x + 1, pixels[last].y})
      ++last;
    const ImVec2 from = in_window(pixels[first].x, pixels[first].y);
    const ImVec2 to = in_window(pixels[last].x + 1, pixels[last].y + 1);
    drawing.AddRectFilled(from, {std::max(to.x, from.x + 1), std::max(to.y, from.y + 1)},
                          ImGui::GetColorU32(colour));
  }
  drawing.PopClipRect();
}

void PicturePane::draw_ring(const Box& box) const {
  const ImVec2 from = in_window(box.left, box.top);
  const ImVec2 to = in_window(box.right, box.bottom);
  const float radius = std::hypot(to.x - from.x, to.y - from.y) / 2 + scaled(8);
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  drawing.PushClipRect(canvas_.corner, canvas_.corner + canvas_.size, true);
  drawing.AddCircle((from + to) / 2, radius, ImGui::GetColorU32(colours::black), 0, scaled(5));
  drawing.AddCircle((from + to) / 2, radius, ImGui::GetColorU32(colours::white), 0, scaled(2.5F));
  drawing.PopClipRect();
}

void PicturePane::draw_label(std::string_view words) const {
  const FontScope font(FontScope::small);
  label_at(canvas_.corner + ImVec2(scaled(6), scaled(6)), {0, 0}, words);
}

}  // namespace warplens::gui
