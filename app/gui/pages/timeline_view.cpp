#include "gui/pages/timeline_view.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gui/pages/pages.hpp"
#include "gui/widgets/drawing.hpp"
#include "simulator/wording.hpp"

namespace warplens::gui {
namespace {

constexpr float timeline_row_height = 28;
constexpr float stream_names_width = 104;
constexpr float widest_step = 190;

/// In the order of CopyDirection.
constexpr std::array copy_titles{"Host to host", "To the device", "To the host", "On the device",
                                 "Fill"};

ImVec4 colour_of_copy(sim::CopyDirection direction) {
  if (direction == sim::CopyDirection::host_to_device) return colours::warm;
  return direction == sim::CopyDirection::device_to_host ? colours::plum : colours::slate;
}

std::string name_of_stream(int number) {
  return number == 0 ? "Default stream" : std::format("Stream {}", number);
}

std::string describe_item(const Timeline::Item& item, const ProgramReport& report,
                          const ProgramTexts& texts) {
  const auto describe_place = [&](const sim::Queued& queued) {
    const std::string line = texts.describe(queued.call.file, queued.call.line);
    return std::format("{}, step {}{}{}", name_of_stream(queued.stream), queued.step,
                       line.empty() ? "" : ", from ", line);
  };
  if (item.is_launch) {
    const sim::ProgramLaunch& launch = report.launches[item.index];
    return std::format("Launch {}: {}\nGrid {}, block {}\n{}", item.index + 1, launch.counts.kernel,
                       sim::describe(launch.counts.grid), sim::describe(launch.counts.block),
                       describe_place(launch.queued));
  }
  const sim::ProgramCopy& copy = report.copies[item.index];
  return std::format("{}: {}\n{}\n{}", copy_titles.at(static_cast<size_t>(copy.direction)),
                     counted(copy.bytes, "byte"), copy.function, describe_place(copy.queued));
}

void draw_item(const Timeline::Item& item, const ProgramReport& report, Rectangle cell) {
  const sim::ProgramCopy* copy = item.is_launch ? nullptr : &report.copies[item.index];
  const ImVec4 colour = copy == nullptr ? colours::accent : colour_of_copy(copy->direction);
  const float width = cell.max.x - cell.min.x;
  const bool has_label = width >= scaled(36);
  fill_rectangle(cell, colours::faded(colour, has_label ? 0.38F : 0.8F), has_label ? 3 : 0);
  if (!has_label) return;
  const std::string label = copy == nullptr ? report.launches[item.index].counts.kernel
                                            : copy_titles.at(static_cast<size_t>(copy->direction));
  text_at((cell.min + cell.max) / 2, {0.5F, 0.5F}, shortened(label, width - scaled(6)));
  landmarks()[std::format("timeline/{}/{}", item.is_launch ? "launch" : "copy", item.index)] = cell;
}

bool lists_all_work(const ProgramReport& report) {
  return report.launch_count == report.launches.size() && report.copy_count == report.copies.size();
}

std::string describe_axis(const ProgramReport& report) {
  std::string words =
      "The axis shows order, and not time. Work in the same step can run at the same time.";
  if (!lists_all_work(report)) {
    words += std::format(" Only the first {} launches and the first {} copies are shown.",
                         ProgramReport::most_listed, ProgramReport::most_listed);
  }
  return words;
}

}  // namespace

/// Where the cells lie on the screen.
struct TimelineView::Grid {
  ImVec2 corner;  ///< Of the first row, at the left edge of the view.
  float width = 0;
  double first_column = 0;
  double column_width = 1;

  [[nodiscard]] double shown_columns() const { return width / column_width; }
  [[nodiscard]] float x_of(double column) const {
    return corner.x + static_cast<float>((column - first_column) * column_width);
  }
  [[nodiscard]] float y_of(size_t row) const {
    return corner.y + scaled(timeline_row_height) * static_cast<float>(row);
  }

  [[nodiscard]] Rectangle cell_of(const Timeline::Item& item) const {
    const float gap = column_width >= 3 ? 1 : 0;
    const float left = std::floor(x_of(static_cast<double>(item.column)));
    const float right = std::floor(x_of(static_cast<double>(item.column + 1))) - gap;
    return {{left, y_of(item.row) + scaled(2)},
            {std::max(right, left + 1), y_of(item.row + 1) - scaled(2)}};
  }

  void draw_streams(const Timeline& timeline) const {
    const float left = corner.x - scaled(stream_names_width);
    for (const Timeline::Stream& stream : timeline.streams) {
      const float top = y_of(stream.first_row);
      const float bottom = y_of(stream.first_row + stream.rows);
      if (!ImGui::IsRectVisible({left, top}, {corner.x, bottom})) continue;
      fill_rectangle({{corner.x, top + 1}, {corner.x + width, bottom - 1}}, colours::canvas);
      text_at({left, top + scaled(timeline_row_height) / 2}, {0, 0.5F},
              name_of_stream(stream.number), colours::dim);
    }
  }

  /// Returns the item under the mouse, or null.
  [[nodiscard]] const Timeline::Item* draw_items(const Timeline& timeline,
                                                 const ProgramReport& report,
                                                 size_t chosen_launch) const {
    const Timeline::Item* hovered = nullptr;
    std::optional<Rectangle> chosen;
    // Of the items that share a pixel only one is drawn, for launches and for copies.
    std::vector<float> drawn_at(2 * timeline.rows(), -FLT_MAX);
    const auto first = std::ranges::lower_bound(timeline.items, static_cast<size_t>(first_column),
                                                {}, &Timeline::Item::column);
    for (const Timeline::Item& item : std::span(first, timeline.items.end())) {
      const Rectangle cell = cell_of(item);
      if (cell.min.x > corner.x + width) break;
      if (!ImGui::IsRectVisible(cell.min, cell.max)) continue;
      if (item.is_launch && item.index == chosen_launch) chosen = cell;
      float& last = drawn_at[2 * item.row + (item.is_launch ? 1 : 0)];
      if (std::exchange(last, cell.min.x) == cell.min.x) continue;
      draw_item(item, report, cell);
      if (ImGui::IsMouseHoveringRect(cell.min, cell.max)) hovered = &item;
    }
    if (chosen) {
      outline_rectangle(*chosen, colours::text, 2);
    }
    return hovered;
  }

  /// On the current line.
  void draw_steps(const std::vector<uint64_t>& steps) const {
    const float top = ImGui::GetCursorScreenPos().y;
    text("Step", colours::dim);
    const double needed = (width_of(std::to_string(steps.back())) + scaled(20)) / column_width;
    size_t stride = 1;
    // 1, 2, 5, 10, 20, 50 and so on.
    for (int i = 0; static_cast<double>(stride) < needed; ++i)
      stride = i % 3 == 1 ? stride / 2 * 5 : stride * 2;
    for (size_t column = (static_cast<size_t>(first_column) / stride + 1) * stride - 1;
         column < steps.size(); column += stride) {
      const float x = x_of(static_cast<double>(column) + 0.5);
      const std::string label = std::to_string(steps[column]);
      if (x + width_of(label) / 2 > corner.x + width) break;
      if (x >= corner.x) text_at({x, top}, {0.5F, 0}, label, colours::dim);
    }
  }
};

float TimelineView::height_for(const Timeline& timeline, const ProgramReport& report) {
  const float of_text = lists_all_work(report) ? 74 : 92;
  return scaled(of_text + timeline_row_height * static_cast<float>(timeline.rows()));
}

void TimelineView::draw_heading() {
  heading("Timeline");
  const FontScope font(FontScope::small);
  for (const auto& [name, colour] :
       {std::pair("launch", colours::accent), std::pair("copy to the device", colours::warm),
        std::pair("copy to the host", colours::plum), std::pair("other", colours::slate)}) {
    ImGui::SameLine(0, scaled(28));
    const ImVec2 middle =
        ImGui::GetCursorScreenPos() + ImVec2(-scaled(9), ImGui::GetFontSize() / 2);
    const ImVec2 half(scaled(5), scaled(5));
    fill_rectangle({middle - half, middle + half}, colour);
    text(name, colours::dim);
  }
  const HeadingButtons buttons({"Fit"});
  if (button("Fit", "timeline/fit", "Show every step. Scroll to zoom, and drag to pan.", zoom_ > 1))
    zoom_ = 1;
}

void TimelineView::reveal(const Timeline& timeline, size_t launch, double shown_columns) {
  const auto found = std::ranges::find_if(timeline.items, [&](const Timeline::Item& item) {
    return item.is_launch && item.index == launch;
  });
  if (found == timeline.items.end()) return;
  const auto column = static_cast<double>(found->column);
  first_column_ = std::min(std::max(first_column_, column + 1 - shown_columns), column);
  const float top = scaled(timeline_row_height) * static_cast<float>(found->row);
  const float least = top + scaled(timeline_row_height) - ImGui::GetWindowHeight();
  ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), least), top));
}

void TimelineView::zoom_and_pan(const Grid& grid, size_t columns) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActivated()) has_dragged_ = false;
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    has_dragged_ = true;
    first_column_ -= io.MouseDelta.x / grid.column_width;
    ImGui::SetScrollY(ImGui::GetScrollY() - io.MouseDelta.y);
  }
  if (!ImGui::IsItemHovered() || io.MouseWheel == 0) return;
  // The step under the mouse stays there.
  const double most =
      std::max(scaled(widest_step) * static_cast<double>(columns) / grid.width, 1.0);
  const double before = zoom_;
  zoom_ = std::clamp(zoom_ * std::pow(1.5, io.MouseWheel), 1.0, most);
  first_column_ += (io.MousePos.x - grid.corner.x) / grid.column_width * (1 - before / zoom_);
}

std::optional<Timeline::Item> TimelineView::draw(const Timeline& timeline,
                                                 const ProgramReport& report,
                                                 const ProgramTexts& texts, size_t chosen_launch) {
  draw_heading();
  const FontScope font(FontScope::small);
  const std::string axis = describe_axis(report);
  const float below =
      ImGui::GetTextLineHeightWithSpacing() + ImGui::GetStyle().ItemSpacing.y +
      ImGui::CalcTextSize(axis.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
  ImGui::BeginChild("streams", {0, -below}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoScrollWithMouse);
  const auto columns = static_cast<double>(timeline.steps.size());
  Grid grid{ImGui::GetCursorScreenPos() + ImVec2(scaled(stream_names_width), 0),
            std::max(ImGui::GetContentRegionAvail().x - scaled(stream_names_width), 1.0F)};
  grid.column_width = std::min<double>(zoom_ * grid.width / columns, scaled(widest_step));
  if (std::exchange(revealed_launch_, chosen_launch) != chosen_launch)
    reveal(timeline, chosen_launch, grid.shown_columns());
  first_column_ = std::clamp(first_column_, 0.0, std::max(columns - grid.shown_columns(), 0.0));
  grid.first_column = first_column_;

  grid.draw_streams(timeline);
  const ImVec2 size(grid.width, grid.y_of(timeline.rows()) - grid.corner.y);
  ImGui::SetCursorScreenPos(grid.corner);
  const bool is_clicked = ImGui::InvisibleButton("cells", size) && !has_dragged_;
  zoom_and_pan(grid, timeline.steps.size());
  ImGui::PushClipRect(grid.corner, grid.corner + size, true);
  const Timeline::Item* hovered = grid.draw_items(timeline, report, chosen_launch);
  ImGui::PopClipRect();
  explain("timeline", hovered == nullptr
                          ? "Click a launch to look into it. Scroll to zoom, and drag to pan."
                          : describe_item(*hovered, report, texts));
  ImGui::EndChild();
  grid.draw_steps(timeline.steps);
  wrapped_text(axis);
  return is_clicked && hovered != nullptr ? std::optional(*hovered) : std::nullopt;
}

}  // namespace warplens::gui
