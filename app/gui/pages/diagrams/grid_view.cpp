#include "gui/pages/diagrams/grid_view.hpp"

#include <format>

#include "debugger/survey.hpp"
#include "engine/pixel_trace.hpp"
#include "gui/panels/chart_export.hpp"
#include "gui/widgets/drawing.hpp"
#include "io/resample.hpp"
#include "simulator/wording.hpp"

namespace warplens::gui {
namespace {

using debugger::Survey;

struct OpenedGrid {
  std::shared_ptr<const Survey> survey;
  debugger::ThreadChoice thread;
  sim::LaunchCounts launch;
  std::vector<std::vector<Point>> pixels_of_thread = {};  ///< Those that each wrote.

  [[nodiscard]] int threads() const { return static_cast<int>(sim::volume(launch.block)); }
};

Survey survey_small_copy(const Subject& subject, Runner& runner, const CancelToken& cancel) {
  constexpr int64_t most_pixels = 6000;
  const Size size = subject.input.size();
  Request request = subject.request();
  request.device = Device::simulator();
  request.input = resample(subject.input.on(Device::cpu()),
                           size.area() > most_pixels ? with_area(size, most_pixels) : size);
  request.simulation.options.checks = false;
  return debugger::survey_version(request, runner, cancel);
}

OpenedGrid open_grid(const std::shared_ptr<const Survey>& survey, Point pixel, Runner& runner,
                     const CancelToken& cancel) {
  const debugger::ThreadChoice thread =
      debugger::thread_of_pixel(*survey, pixel, {}, runner, cancel).thread;
  OpenedGrid grid{survey, thread, survey->simulated.seen.launches.at(thread.block.launch)};
  Request request = survey->request;
  request.simulation.options = {.checks = false, .follow = thread.block};
  const Simulated run = run_for_answer(runner, request, cancel).simulated.value_or(Simulated{});
  grid.pixels_of_thread.resize(grid.threads());
  for (int index = 0; run.seen.trace && index < grid.threads(); ++index)
    grid.pixels_of_thread[index] = pixels_of_thread(run, *run.seen.trace, index);
  return grid;
}

/// Cells of one size, in rows.
struct Cells {
  ImVec2 corner;
  ImVec2 cell;

  [[nodiscard]] Rectangle at(int column, int row) const {
    const ImVec2 from = corner + cell * ImVec2(static_cast<float>(column), static_cast<float>(row));
    return {from, from + cell};
  }
};

Cells square_cells(Rectangle place, int columns, int rows) {
  const ImVec2 fitting =
      (place.max - place.min) / ImVec2(static_cast<float>(columns), static_cast<float>(rows));
  const float side = std::min(fitting.x, fitting.y);
  return {place.min, {side, side}};
}

void join(Rectangle one, Rectangle other, ImVec2 from, ImVec2 to) {
  ImGui::GetWindowDrawList()->AddLine(
      one.min + (one.max - one.min) * from, other.min + (other.max - other.min) * to,
      ImGui::GetColorU32(colours::faded(colours::warm, 0.7F)), scaled(1.5F));
}

/// Returns the box around the chosen block's pixels.
Rectangle draw_picture(const OpenedGrid& grid, Rectangle place, std::optional<Point>& clicked) {
  const Size size = grid.survey->picture.size();
  const auto pixels = grid.survey->picture.view<const uchar4>();
  const auto owners = grid.survey->simulated.owners.view<const uint32_t>();
  const Cells cells = square_cells(place, size.width, size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const uchar4 pixel = pixels.at(x, y);
      const Rectangle box = cells.at(x, y);
      fill_rectangle(box, ImColor(pixel.x, pixel.y, pixel.z));
      if (x > 0 && owners.at(x - 1, y) != owners.at(x, y))
        fill_rectangle({box.min, {box.min.x + scaled(1.5F), box.max.y}}, colours::white);
      if (y > 0 && owners.at(x, y - 1) != owners.at(x, y))
        fill_rectangle({box.min, {box.max.x, box.min.y + scaled(1.5F)}}, colours::white);
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && is_hovered(box)) clicked = {x, y};
    }
  }
  landmarks()["grid/picture"] = {cells.corner, cells.at(size.width, size.height).min};
  Rectangle around{place.max, place.min};
  for (int thread = 0; thread < grid.threads(); ++thread) {
    for (const Point pixel : grid.pixels_of_thread[thread]) {
      const Rectangle box = cells.at(pixel.x, pixel.y);
      around = {{std::min(around.min.x, box.min.x), std::min(around.min.y, box.min.y)},
                {std::max(around.max.x, box.max.x), std::max(around.max.y, box.max.y)}};
      if (thread / sim::warp_size == grid.thread.warp)
        fill_rectangle(box, colours::faded(colours::warm, 0.85F));
    }
  }
  if (around.min.x < around.max.x) outline_rectangle(around, colours::warm, 3);
  return around.min.x < around.max.x ? around : place;
}

/// Returns the boxes around the block and around its chosen warp.
std::array<Rectangle, 2> draw_block(const OpenedGrid& grid, Rectangle place,
                                    std::optional<Point>& clicked) {
  const auto width = static_cast<int>(grid.launch.block[0]);
  const int columns = width == grid.threads() ? std::min(width, sim::warp_size) : width;
  const int rows = divide_up(grid.threads(), columns);
  const ImVec2 room = place.max - place.min - ImVec2(scaled(64), 0);
  // The rows of a wide block are stretched, to make room for their labels.
  const float cell_width = std::min(room.x / static_cast<float>(columns), scaled(40));
  const Cells cells{
      place.min,
      {cell_width, std::min(room.y / static_cast<float>(rows), std::max(cell_width, scaled(32)))}};
  for (int thread = 0; thread < grid.threads(); ++thread) {
    const int warp = thread / sim::warp_size;
    Rectangle box = cells.at(thread % columns, thread / columns);
    box.max -= ImVec2(1, 1);
    const ImVec4 tint = warp == grid.thread.warp
                            ? colours::warm
                            : colours::faded(colours::accent, warp % 2 == 0 ? 0.75F : 0.4F);
    const std::vector<Point>& pixels = grid.pixels_of_thread[thread];
    fill_rectangle(box, pixels.empty() ? colours::faded(tint, 0.15F) : tint);
    if (!pixels.empty() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && is_hovered(box))
      clicked = pixels[0];
    const float rows_of_warp =
        std::max(static_cast<float>(sim::warp_size) / static_cast<float>(columns), 1.0F);
    if (thread % sim::warp_size != 0 || thread % columns >= sim::warp_size ||
        (cells.cell.y * rows_of_warp < scaled(11) && warp != grid.thread.warp))
      continue;
    const FontScope font(cells.cell.y * rows_of_warp > scaled(20) ? FontScope::body : 14);
    text_at(cells.at(columns, thread / columns).min +
                ImVec2(scaled(6), cells.cell.y * rows_of_warp / 2),
            {0, 0.5F}, std::format("warp {}", warp),
            warp == grid.thread.warp ? colours::warm : colours::dim);
  }
  const int first = grid.thread.warp * sim::warp_size;
  const int last = std::min(first + sim::warp_size, grid.threads()) - 1;
  return {Rectangle{cells.corner, cells.at(columns, rows).min},
          Rectangle{cells.at(first % columns, first / columns).min,
                    cells.at(last % columns, last / columns).max}};
}

void draw_lanes(const OpenedGrid& grid, Rectangle place) {
  constexpr std::array titles{"lane", "threadIdx.x", "threadIdx.y", "pixel x", "pixel y"};
  const Cells cells{place.min, (place.max - place.min) / ImVec2(sim::warp_size, titles.size())};
  const FontScope font(15);
  for (int row = 0; std::cmp_less(row, titles.size()); ++row)
    text_at(cells.at(0, row).min + ImVec2(-scaled(6), cells.cell.y / 2), {1, 0.5F}, titles.at(row),
            colours::dim);
  const int first = grid.thread.warp * sim::warp_size;
  for (int lane = 0; lane < std::min(sim::warp_size, grid.threads() - first); ++lane) {
    const sim::Triple index = sim::index_at(first + lane, grid.launch.block);
    const std::vector<Point>& pixels = grid.pixels_of_thread[first + lane];
    const std::array texts{std::to_string(lane), std::to_string(index[0]), std::to_string(index[1]),
                           pixels.empty() ? "–" : std::to_string(pixels[0].x),
                           pixels.empty() ? "–" : std::to_string(pixels[0].y)};
    fill_rectangle({cells.at(lane, 0).min, cells.at(lane, 0).max - ImVec2(1, 1)}, colours::warm, 3);
    for (int row = 0; std::cmp_less(row, texts.size()); ++row)
      draw_fitted_text(cells.at(lane, row), texts.at(row), 16,
                       row == 0 ? colours::canvas : colours::text);
    if (lane == grid.thread.lane)
      outline_rectangle({cells.at(lane, 0).min, cells.at(lane, texts.size() - 1).max},
                        colours::text, 2);
  }
}

std::string shape_text(const sim::Triple& size) {
  return std::format("{}×{}{}", size[0], size[1], size[2] > 1 ? std::format("×{}", size[2]) : "");
}

/// Returns the pixel that was clicked.
std::optional<Point> draw_three_levels(const OpenedGrid& grid) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float title = scaled(30);
  const float lower = corner.y + room.y - scaled(120);
  const float middle = corner.x + room.x * 0.55F;
  const Rectangle lanes{{corner.x + scaled(90), lower}, corner + room};
  std::optional<Point> clicked;
  const Rectangle in_picture = draw_picture(
      grid, {corner + ImVec2(0, title), {middle - scaled(30), lower - 1.6F * title}}, clicked);
  const auto [block, warp] = draw_block(
      grid, {{middle, corner.y + title}, {corner.x + room.x, lower - 1.6F * title}}, clicked);
  join(in_picture, block, {1, 0}, {0, 0});
  join(in_picture, block, {1, 1}, {0, 1});
  join(warp, lanes, {0, 1}, {0, 0});
  join(warp, lanes, {1, 1}, {1, 0});
  draw_lanes(grid, lanes);
  const FontScope font(FontScope::body, FontScope::Weight::bold);
  text_at(corner, {0, 0}, std::format("The grid: {} blocks", shape_text(grid.launch.grid)));
  text_at({middle, corner.y}, {0, 0},
          std::format("Block {}: {} threads", sim::describe(grid.thread.block.block),
                      shape_text(grid.launch.block)));
  text_at({corner.x, lower - scaled(4)}, {0, 1}, std::format("Warp {}", grid.thread.warp));
  ImGui::Dummy(room);
  return clicked;
}

Table table_of_threads(const OpenedGrid& grid) {
  Table table{{"warp", "lane", "threadIdx.x", "threadIdx.y", "threadIdx.z", "pixels",
               "first pixel x", "first pixel y"}};
  for (int thread = 0; thread < grid.threads(); ++thread) {
    const sim::Triple index = sim::index_at(thread, grid.launch.block);
    const std::vector<Point>& pixels = grid.pixels_of_thread[thread];
    const auto [warp, lane] = std::div(thread, sim::warp_size);
    auto& row = table.rows.emplace_back();
    row = {1.0 * warp,     1.0 * lane,     1.0 * index[0],
           1.0 * index[1], 1.0 * index[2], static_cast<double>(pixels.size())};
    if (!pixels.empty()) row.insert(row.end(), {1.0 * pixels[0].x, 1.0 * pixels[0].y});
    row.resize(table.columns.size());
  }
  return table;
}

}  // namespace

void draw_grid_diagram(const PageContext& context) {
  const auto survey = context.queries->ask(survey_small_copy, context.subject);
  if (!is_ready(survey)) return;
  const Size size = survey.value->picture.size();
  const auto grid =
      context.queries->ask(open_grid, survey.value, pixel_at(context.navigation->pixel, size));
  if (!grid.problem.empty() &&
      button("Back to the middle", "grid/middle", "Choose the pixel in the middle again"))
    context.navigation->pixel = Navigation().pixel;
  if (!is_ready(grid)) return;
  const std::string origin = std::format("{}, simulated on a copy of {}×{}",
                                         grid.value->launch.kernel, size.width, size.height);
  draw_origin(origin + ". Click a pixel or a thread.", colours::simulated);
  ImGui::BeginChild("grid", {0, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
  if (const std::optional<Point> clicked = draw_three_levels(*grid.value))
    context.navigation->pixel = share_of(*clicked, size);
  ImGui::EndChild();
  mark("grid");
  offer_export([&] {
    return ExportedChart{"A grid, a block and a warp", origin, table_of_threads(*grid.value),
                         [opened = grid.value] { draw_three_levels(*opened); }};
  });
}

}  // namespace warplens::gui
