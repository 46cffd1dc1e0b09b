#include "gui/panels/image_panel.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gui/panels/eye_rings.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/drawing.hpp"
#include "io/resample.hpp"

namespace warplens::gui {
namespace {

void take_box(Document& document, const Runs& runs, Notice& notice, const Parameter& parameter,
              int left, int top, Size size) {
  if (size.width < 3 || size.height < 3) return;  // A click, and no box.
  const std::optional<Subject> subject = runs.subject();
  // The simulator may have reduced the document, of which a first step's box is still cut.
  const bool is_as_shown = !runs.is_simulated() || document.chain.selected() > 0;
  const float scale = is_as_shown ? 1 : runs.shown_scale();
  if (!subject) return;
  const Image& of_step = runs.is_simulated() ? runs.shown()->source : subject->input;
  const Image& picture = is_as_shown ? of_step : document.picture.working;
  if (!runs.shows_document()) return;  // Another is on its way.
  const auto in_picture = [&](int length, int most) {
    return std::min(static_cast<int>(static_cast<float>(length) / scale), most);
  };
  left = in_picture(left, picture.size().width - 1);
  top = in_picture(top, picture.size().height - 1);
  size = {in_picture(size.width, picture.size().width - left),
          in_picture(size.height, picture.size().height - top)};
  try {
    document.take_from_picture(parameter, crop(picture.on(Device::cpu()), left, top, size));
    notice.dismiss();
  } catch (const Error& error) {
    notice.fail(error.what());
  }
}

}  // namespace

void ImagePanel::draw(Document& document, const Runs& runs, const Display& display, Notice& notice,
                      bool is_moving) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Canvas canvas{
      .corner = ImGui::GetCursorScreenPos(),
      .size = {std::max(std::floor(room.x), 2.0F), std::max(std::floor(room.y), 2.0F)},
      .pixels_per_unit = ImGui::GetIO().DisplayFramebufferScale.x};
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  fill_rectangle({canvas.corner, canvas.corner + room}, colours::canvas);
  readout_.clear();
  double_clicked_.reset();
  const StepReport* shown = runs.result();
  if (shown != nullptr && !shown->illustration.plot.values.empty()) {
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + scaled(40));  // Under the caption.
    draw_plot(shown->illustration.plot, shown->illustration.caption, describe_origin(*shown));
    label_at(canvas.corner + ImVec2(canvas.size.x / 2, scaled(10)), {0.5F, 0},
             shown->illustration.caption);
    draw_simulation_progress(document.chain, runs, canvas);
    return;
  }

  ImGui::InvisibleButton("picture", canvas.size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  mark("picture");
  if (shown != nullptr && display.has_picture()) {
    View& view = document.view;
    view.lay_out(canvas.size * canvas.pixels_per_unit, display.extent());
    // The box is drawn as the mouse is followed, and belongs over the picture.
    drawing.ChannelsSplit(2);
    drawing.ChannelsSetCurrent(1);
    follow_mouse(document, runs, display, notice, canvas);
    drawing.ChannelsSetCurrent(0);
    const double tolerance = shown->version().tolerance().difference;
    drawing.AddImage(ImTextureID{renderer_.render(display, view, tolerance)}, canvas.corner,
                     canvas.corner + canvas.size);
    drawing.ChannelsMerge();
    draw_pixel_values(view, display, canvas);
    if (!is_moving) draw_eye_rings(document, runs, canvas);
    draw_captions(view, runs, display, canvas);
  }
  draw_simulation_progress(document.chain, runs, canvas);
}

void ImagePanel::begin_drag(const Document& document, ImVec2 mouse, bool on_wipe) {
  const View& view = document.view;
  drag_ = Drag::pan;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  if (on_wipe) {
    drag_ = Drag::wipe;
  } else if (const Parameter* parameter = document.chain.dragged_parameter()) {
    drag_ = parameter->type == Parameter::Type::point ? Drag::point : Drag::box;
    if (drag_ == Drag::point)
      point_start_ = std::get<Point>(document.chain.step().arguments.at(parameter->name));
    drag_start_ = view.to_image(mouse);
    drag_pane_left_ = mouse.x >= view.pane_size().x ? view.pane_size().x : 0;
  }
}

void ImagePanel::follow_mouse(Document& document, const Runs& runs, const Display& display,
                              Notice& notice, const Canvas& canvas) {
  View& view = document.view;
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 mouse = canvas.to_view(io.MousePos);
  const bool hovered = ImGui::IsItemHovered();
  const bool on_wipe = hovered && view.mode == View::Mode::wipe &&
                       std::abs(mouse.x - view.divider()) < scaled(12) * canvas.pixels_per_unit;
  if (ImGui::IsItemActivated()) {
    begin_drag(document, mouse, on_wipe);
  } else if (drag_ == Drag::pan && io.MouseDelta != ImVec2(0, 0)) {
    view.pan(io.MouseDelta * canvas.pixels_per_unit);
  }
  if (drag_ == Drag::wipe) view.wipe = std::clamp(mouse.x / view.size().x, 0.01F, 0.99F);
  if (drag_ == Drag::point) follow_point(document, runs, mouse);
  if (drag_ == Drag::box) follow_box(document, runs, notice, canvas, mouse);
  if (drag_ == Drag::wipe || (on_wipe && drag_ == Drag::none))
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  const bool was_click =
      ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
      io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
  if (drag_ == Drag::pan && was_click && shows_eyes(document, runs))
    click_eye(document, runs, notice, canvas, view.to_image(mouse));
  if (!ImGui::IsItemActive()) drag_ = Drag::none;

  constexpr float zoom_step = 1.25F;
  if (character_typed('+') || character_typed('=')) view.zoom_to(view.zoom() * 2);
  if (character_typed('-')) view.zoom_to(view.zoom() / 2);
  if (!hovered) return;
  if (io.MouseWheel != 0) view.zoom_to(view.zoom() * std::pow(zoom_step, io.MouseWheel), mouse);
  const ImVec2 in_image = view.to_image(mouse + ImVec2(0.5F, 0.5F));
  readout_ = describe_pixel(display, in_image);
  const Point corner = display.corner_of(display.result());
  const Point pixel{static_cast<int>(std::floor(in_image.x)) - corner.x,
                    static_cast<int>(std::floor(in_image.y)) - corner.y};
  const Size size = display.result().size();
  // A click on an eye has a meaning of its own.
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !on_wipe &&
      !shows_eyes(document, runs) && pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.width &&
      pixel.y < size.height)
    double_clicked_ = share_of(pixel, size);
}

void ImagePanel::follow_point(Document& document, const Runs& runs, ImVec2 mouse) const {
  const Parameter* parameter = document.chain.dragged_parameter();
  if (parameter == nullptr || parameter->type != Parameter::Type::point) return;
  const View& view = document.view;
  const ImVec2 moved =
      ((mouse - ImVec2(drag_pane_left_, 0) - view.origin()) / view.zoom() - drag_start_) /
      runs.shown_scale();
  const auto shifted = [&](int from, double by) {
    return static_cast<int>(
        std::clamp(std::round(from + by), parameter->minimum, parameter->maximum));
  };
  document.chain.set_argument(
      parameter->name, Point{shifted(point_start_.x, moved.x), shifted(point_start_.y, moved.y)});
}

void ImagePanel::follow_box(Document& document, const Runs& runs, Notice& notice,
                            const Canvas& canvas, ImVec2 mouse) const {
  const Parameter* parameter = document.chain.dragged_parameter();
  if (parameter == nullptr || parameter->type != Parameter::Type::image) return;
  const View& view = document.view;
  const ImVec2 pane(drag_pane_left_, 0);
  const ImVec2 end = (mouse - pane - view.origin()) / view.zoom();
  const Size image = runs.result()->shown_picture().size();
  const auto edge = [](float at, int side) {
    return std::clamp(static_cast<int>(std::lround(at)), 0, side);
  };
  const auto [left, right] =
      std::minmax({edge(drag_start_.x, image.width), edge(end.x, image.width)});
  const auto [top, bottom] =
      std::minmax({edge(drag_start_.y, image.height), edge(end.y, image.height)});
  const Size size{right - left, bottom - top};
  if (!ImGui::IsItemActive()) {
    take_box(document, runs, notice, *parameter, left, top, size);
    return;
  }

  const auto in_window = [&](int x, int y) {
    return canvas.to_window(pane + view.to_pane({static_cast<float>(x), static_cast<float>(y)}));
  };
  const ImVec4 colour =
      std::max(size.width, size.height) > parameter->maximum ? colours::bad : colours::accent;
  outline_rectangle({in_window(left, top), in_window(right, bottom)}, colour, 2);
  label_at(in_window(left, top) - ImVec2(0, scaled(4)), {0, 1},
           std::format("{}×{}", size.width, size.height), colour);
}

}  // namespace warplens::gui
