#include "gui/pages/diagrams/flow_view.hpp"

#include <cmath>
#include <format>

#include "gui/panels/chart_export.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

using debugger::FlowDiagram;

struct FlowGeometry {
  ImVec2 corner;  ///< Of the first cell.
  ImVec2 pitch;
  float cell_height = 0;
  float font_size = 0;

  [[nodiscard]] Rectangle cell(size_t row, size_t column) const {
    const ImVec2 from =
        corner + pitch * ImVec2(static_cast<float>(column), static_cast<float>(row));
    return {from, from + ImVec2(pitch.x - scaled(2), cell_height)};
  }
  [[nodiscard]] ImVec2 top(size_t row, size_t column) const {
    return cell(row, column).min + ImVec2(pitch.x / 2 - scaled(1), 0);
  }
  [[nodiscard]] ImVec2 bottom(size_t row, size_t column) const {
    return top(row, column) + ImVec2(0, cell_height);
  }
};

void draw_arrows_into(const FlowDiagram::Row& row, size_t place, const FlowGeometry& geometry) {
  for (const auto& [one, other] : row.compared) {
    const ImVec2 from = geometry.top(place, one);
    const ImVec2 to = geometry.top(place, other);
    const ImVec2 middle =
        (from + to) / 2 - ImVec2(0, 1.2F * (geometry.pitch.y - geometry.cell_height));
    ImGui::GetWindowDrawList()->AddBezierQuadratic(from, middle, to,
                                                   ImGui::GetColorU32(colours::warm), scaled(1));
  }
  for (const auto& [from_row, from_column, to_column] : row.arrows) {
    const bool is_straight = from_column == to_column;
    draw_arrow(geometry.bottom(from_row, from_column), geometry.top(place, to_column),
               is_straight ? colours::dim : colours::accent, is_straight ? 1 : 1.5F);
  }
}

void draw_cells_of(const FlowDiagram::Row& row, size_t place, const FlowGeometry& geometry) {
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const FlowDiagram::Cell& cell = row.cells[column];
    const Rectangle box = geometry.cell(place, column);
    fill_rectangle(box, cell.is_written ? colours::selected : colours::control, 3);
    const ImVec4 ink = cell.is_written || row.arrows.empty() ? colours::text : colours::dim;
    const float each =
        geometry.cell_height / static_cast<float>(std::max<size_t>(cell.numbers.size(), 1));
    std::string whole;
    for (size_t i = 0; i < cell.numbers.size(); ++i) {
      const float top = box.min.y + each * static_cast<float>(i);
      // The index that a key carries is left to the tooltip.
      draw_fitted_text({{box.min.x, top}, {box.max.x, top + each}},
                       cell.numbers[i].substr(0, cell.numbers[i].find(':')), geometry.font_size,
                       ink);
      whole += (i > 0 ? ", " : "") + cell.numbers[i];
    }
    if (is_hovered(box))
      show_tooltip(std::format("{}[{}]: {}", row.array, cell.index,
                               whole.empty() ? "not touched yet" : whole));
  }
}

void draw_flow(const NamedFlow& flow, float least_pitch) {
  const FlowDiagram& diagram = *flow.diagram;
  {
    const FontScope font(20, FontScope::Weight::bold);
    wrapped_text(std::format("{}: {}", flow.name, diagram.describe_work()), colours::text);
    explain("flow/" + flow.name,
            "A step is a row in which values are combined or compared. A blue cell is written in "
            "its row, and its "
            "arrows come from the values that it was made of. An amber arc joins two values that a "
            "branch compared. Rows that change nothing are left out.");
  }
  if (!flow.idea.empty()) wrapped_text(flow.idea, colours::dim);
  if (diagram.omits_columns)
    text(std::format("Only the first {} cells of an array are drawn and counted.",
                     FlowDiagram::most_columns),
         colours::warm);
  ImGui::BeginChild("rows");
  size_t columns = 1;
  size_t numbers = 1;
  for (const FlowDiagram::Row& row : diagram.rows) {
    columns = std::max(columns, row.cells.size());
    for (const FlowDiagram::Cell& cell : row.cells)
      numbers = std::max(numbers, cell.numbers.size());
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float labels = scaled(room.x > scaled(700) ? 124 : 74);
  const auto rows = static_cast<float>(diagram.rows.size());
  FlowGeometry geometry{
      ImGui::GetCursorScreenPos() + ImVec2(labels, scaled(4)),
      {std::min((room.x - labels) / static_cast<float>(columns), scaled(64)),
       std::clamp((room.y - scaled(10)) / (rows - 0.4F), least_pitch, scaled(96))}};
  geometry.cell_height =
      std::min(geometry.pitch.y * (numbers > 1 ? 0.55F : 0.42F), scaled(numbers > 1 ? 44 : 30));
  geometry.font_size = std::min(std::floor(geometry.pitch.x / scaled(1.45F)), 22.0F);
  const auto is_in_view = [&](size_t place) {
    return ImGui::IsRectVisible(geometry.cell(place, 0).min - geometry.pitch,
                                geometry.cell(place, columns).max);
  };
  for (size_t place = 0; place < diagram.rows.size(); ++place) {
    if (is_in_view(place)) draw_arrows_into(diagram.rows[place], place, geometry);
  }
  for (size_t place = 0; place < diagram.rows.size(); ++place) {
    if (!is_in_view(place)) continue;
    const FlowDiagram::Row& row = diagram.rows[place];
    draw_cells_of(row, place, geometry);
    const ImVec2 end = geometry.cell(place, 0).min + ImVec2(-scaled(6), geometry.cell_height / 2);
    const FontScope font(labels > scaled(100) ? 15 : 12);
    text_at(end, {1, 0.9F}, shortened(row.array, labels - scaled(8)));
    text_at(end, {1, 0.1F}, shortened(row.moment, labels - scaled(8)), colours::dim);
  }
  ImGui::Dummy({1, geometry.pitch.y * (rows - 1) + geometry.cell_height + scaled(4)});
  ImGui::EndChild();
}

void draw_side_by_side(const std::vector<NamedFlow>& flows, float least_pitch) {
  const auto count = static_cast<float>(flows.size());
  const float width = (ImGui::GetContentRegionAvail().x - scaled(12) * (count - 1)) / count;
  ImGui::BeginGroup();
  for (size_t i = 0; i < flows.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, scaled(12));
    ImGui::BeginChild(std::format("flow {}", i).c_str(), {width, 0}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoScrollbar);
    draw_flow(flows[i], least_pitch);
    ImGui::EndChild();
  }
  ImGui::EndGroup();
}

ExportedChart export_flows(const std::vector<NamedFlow>& flows, const std::string& origin) {
  ExportedChart chart{"Data flow of", origin, {}, [flows] { draw_side_by_side(flows, 0); }};
  for (const auto& [name, diagram, idea] : flows) {
    chart.title += (&name == &flows[0].name ? " " : " and ") + name;
    Table own = diagram->table();
    own.columns.insert(own.columns.begin(), "version");
    chart.table.columns = own.columns;
    for (auto& row : own.rows) {
      row.insert(row.begin(), name);
      chart.table.rows.push_back(std::move(row));
    }
  }
  return chart;
}

}  // namespace

void draw_flows(const std::vector<NamedFlow>& flows, const std::string& origin) {
  draw_side_by_side(flows, scaled(34));
  mark("flow");
  offer_export([&] { return export_flows(flows, origin); });
}

}  // namespace warplens::gui
