#include "gui/pages/debugger/lane_table_view.hpp"

#include <cmath>
#include <format>
#include <utility>

#include "gui/pages/debugger/cell_text.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

using debugger::LaneRow;

constexpr float cell_font = 14;
constexpr float row_height = 19;

bool is_access(const LaneRow& row) { return row.kind >= LaneRow::Kind::read; }

ImVec4 ink_of_row(const LaneRow& row) {
  if (row.kind == LaneRow::Kind::failed_access) return colours::bad;
  if (row.kind == LaneRow::Kind::read) return colours::accent;
  if (row.kind == LaneRow::Kind::write) return colours::plum;
  if (row.changed != 0) return colours::warm;
  return row.kind == LaneRow::Kind::thread ? colours::dim : colours::text;
}

/// That of every lane that has a value, or nothing if they differ.
std::string common_value_of(const LaneRow& row) {
  std::string common;
  for (const LaneRow::Cell& cell : row.cells) {
    if (!common.empty() && !cell.whole.empty() && cell.whole != common) return "";
    if (!cell.whole.empty()) common = cell.whole;
  }
  return common;
}

bool has_shuffles(const debugger::Session& session, debugger::StepIndex step) {
  return std::ranges::count(session.replay.transfers_in(step), sim::Transfer::Kind::shuffle,
                            &sim::Transfer::kind) > 0;
}

std::string describe_cell(const LaneRow& row, int lane, bool has_origin) {
  const std::string& value = row.cells.at(lane).whole;
  return std::format("Lane {}: {}{}", lane,
                     is_access(row) ? row.name.substr(0, row.name.find(' ') + 1) + value
                                    : row.name + " = " + value,
                     has_origin ? "\nClick to go back to the step that wrote it before." : "");
}

}  // namespace

Rectangle LaneTableView::Columns::cell(int lane, float top, float height) const {
  const float start = lanes + lane_width * static_cast<float>(lane);
  return {{start, top}, {start + lane_width - 1, top + height - 1}};
}

void LaneTableView::take_step(const debugger::Session& session, debugger::StepIndex step,
                              float lane_width) {
  must_scroll_ = std::exchange(step_, step) != step;
  if (std::exchange(lane_width_, lane_width) == lane_width && !must_scroll_) return;
  lanes_ = session.replay.lanes_in(step);
  rows_ = debugger::lane_rows_after(session, step);
  cell_texts_.clear();
  const FontScope font(cell_font - 2);
  for (const LaneRow& row : rows_) {
    std::vector<std::string> briefs;
    std::ranges::transform(row.cells, std::back_inserter(briefs), &LaneRow::Cell::brief);
    cell_texts_.push_back(shorten_numbers(briefs, [&](const std::string& words) {
      return width_of(words) <= lane_width - scaled(3);
    }));
  }
}

void LaneTableView::draw_accesses(int lane) const {
  std::string words;
  for (const LaneRow& row : rows_) {
    if (!is_access(row) || row.cells.at(lane).whole.empty()) continue;
    words += std::format("{} {} {}", words.empty() ? "" : ";",
                         row.name.substr(0, row.name.find(' ')), row.cells.at(lane).whole);
  }
  if (words.empty()) words = " runs this line";
  if (sim::has_lane(lanes_.waiting, lane)) words = " waits on the other side of a branch";
  if (sim::has_lane(lanes_.returned, lane)) words = " has returned";
  words = std::format("Lane {}{}.", lane, words);
  const FontScope font(FontScope::small);
  text(shortened(words, ImGui::GetContentRegionAvail().x));
  explain("debug/lane story", words);
}

void LaneTableView::draw_strip(const Columns& columns, const debugger::Cursor& cursor) {
  const float top = ImGui::GetCursorScreenPos().y;
  const float height = scaled(22);
  {
    const FontScope font(cell_font);
    ImVec2 place(columns.left, top + height / 2);
    for (const auto& [lanes, words, ink] :
         {std::tuple(lanes_.active, "active", colours::good),
          std::tuple(lanes_.waiting, "waiting", colours::warm),
          std::tuple(lanes_.returned, "returned", colours::dim)}) {
      const std::string label = std::format("{} {}", std::popcount(lanes), words);
      if (lanes == 0 || place.x + width_of(label) > columns.lanes) continue;
      text_at(place, {0, 0.5F}, label, ink);
      place.x += width_of(label) + scaled(10);
    }
  }
  for (const int lane : sim::EachLane{lanes_.active | lanes_.waiting | lanes_.returned}) {
    const Rectangle cell = columns.cell(lane, top, height);
    const bool is_active = sim::has_lane(lanes_.active, lane);
    const bool is_waiting = sim::has_lane(lanes_.waiting, lane);
    if (is_active) fill_rectangle(cell, colours::good, 3);
    if (is_waiting)
      outline_rectangle({cell.min + ImVec2(1, 1), cell.max - ImVec2(1, 1)}, colours::warm, 1.5F);
    const ImVec4 ink = is_waiting ? colours::warm : colours::slate;
    draw_fitted_text(cell, is_active || is_waiting ? std::to_string(lane) : "×", cell_font,
                     is_active ? colours::canvas : ink);
    if (lane == cursor.lane) outline_rectangle(cell, colours::text, 2);
    landmarks()[std::format("lane/{}", lane)] = cell;
    if (!is_hovered(cell)) continue;
    show_tooltip(std::format("Click to watch lane {}", lane));
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked_ = {cursor.step, cursor.warp, lane};
  }
  ImGui::Dummy({1, height});
}

void LaneTableView::draw_shuffle(const debugger::Session& session, const Columns& columns,
                                 int lane) const {
  const float top = ImGui::GetCursorScreenPos().y;
  const float height = scaled(46);
  {
    const FontScope font(cell_font);
    text_at({columns.left, top + height / 2}, {0, 0.5F}, "The shuffle sends", colours::accent);
  }
  const sim::LaneRows& rows = session.replay.recording().rows;
  for (const sim::Transfer& transfer : session.replay.transfers_in(step_.value_or(0))) {
    if (transfer.kind != sim::Transfer::Kind::shuffle) continue;
    for (const int to : sim::EachLane{transfer.lanes}) {
      const auto from = static_cast<int>(rows.at(transfer.sources, to));
      const auto middle = [&](int of) {
        return columns.cell(of, 0, 0).min.x + columns.lane_width / 2;
      };
      const ImVec4 ink = from == to ? colours::slate : colours::accent;
      draw_arrow({middle(from), top}, {middle(to), top + height}, to == lane ? colours::text : ink,
                 to == lane ? 2.2F : 1.1F);
    }
  }
  ImGui::Dummy({1, height});
  mark("debug/shuffle");
}

bool LaneTableView::draw_name(const LaneRow& row, const Columns& columns, int lane,
                              const std::string& id) {
  constexpr size_t most_members_shown = 4;
  const FontScope font(cell_font + 1);
  const bool is_open = (row.members <= most_members_shown && !row.is_kernel_parameter) !=
                       toggled_.contains(row.name);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float middle = corner.y + scaled(row_height) / 2;
  if (ImGui::InvisibleButton(id.c_str(), {columns.lanes - columns.left - 2, scaled(row_height)}) &&
      row.members > 0 && toggled_.erase(row.name) == 0)
    toggled_.insert(row.name);
  const std::string& value = row.cells.at(lane).whole;
  explain("variable/" + id,
          std::format("{} {}{}{}", row.type, id, value.empty() ? "" : "\n", value));
  const float indent = scaled(row.kind == LaneRow::Kind::member ? 24 : 12);
  if (row.members > 0) text_at({corner.x, middle}, {0, 0.5F}, is_open ? "−" : "+", colours::dim);
  text_at({corner.x + indent, middle}, {0, 0.5F},
          shortened(row.name, columns.value - corner.x - indent), ink_of_row(row));
  if (columns.lanes > columns.value && (row.members == 0 || !is_open)) {
    text_at({columns.lanes - scaled(8), middle}, {1, 0.5F},
            shortened(is_access(row) ? row.cells.at(lane).brief : value,
                      columns.lanes - columns.value - scaled(10)),
            sim::has_lane(row.changed, lane) ? colours::warm : colours::text);
  }
  return is_open;
}

void LaneTableView::draw_cells(const debugger::Session& session, size_t index,
                               const Columns& columns, int own_lane, const std::string& id) {
  const LaneRow& row = rows_[index];
  const float top = ImGui::GetItemRectMin().y;
  const std::string common = common_value_of(row);
  // One long value is written once, across the lanes.
  const bool is_spread = !common.empty() && (row.members > 0 || common.size() > 5);
  for (int lane = 0; lane < sim::warp_size; ++lane) {
    const Rectangle cell = columns.cell(lane, top, scaled(row_height));
    const bool has_changed = sim::has_lane(row.changed, lane);
    if (lane == own_lane) fill_rectangle(cell, colours::control);
    if (row.cells[lane].whole.empty()) continue;
    if (has_changed || is_access(row)) fill_rectangle(cell, colours::faded(ink_of_row(row), 0.28F));
    const bool is_dim = !sim::has_lane(lanes_.active, lane) || row.kind == LaneRow::Kind::thread;
    if (!is_spread)
      draw_fitted_text(cell, cell_texts_[index][lane], cell_font,
                       is_dim ? colours::dim : colours::text);
    landmarks()[std::format("value/{}/{}", id, lane)] = cell;
    if (!is_hovered(cell)) continue;
    const std::optional<debugger::Cursor> origin =
        debugger::origin_of(session, step_.value_or(0), row, lane);
    show_tooltip(describe_cell(row, lane, origin.has_value()));
    if (origin) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (origin && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked_ = origin;
  }
  if (!is_spread) return;
  const FontScope font(cell_font);
  text_at({columns.lanes + scaled(6), top + scaled(row_height) / 2}, {0, 0.5F},
          shortened("In every lane: " + common, columns.lane_width * sim::warp_size),
          row.changed != 0 ? colours::text : colours::dim);
}

std::optional<debugger::Cursor> LaneTableView::draw(const debugger::Session& session,
                                                    const debugger::Cursor& cursor) {
  const std::optional<debugger::StepIndex> step =
      session.replay.latest_step(cursor.warp, cursor.step);
  if (!step) {
    text(std::format(
             "Warp {} has not started yet. The simulator gives the warps their turns in order.",
             cursor.warp),
         colours::dim);
    step_.reset();
    rows_.clear();
    return {};
  }
  const float left = ImGui::GetCursorScreenPos().x;
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize;
  const float value = left + scaled(124);
  const float lanes = value + (width > scaled(1100) ? scaled(116) : 0);
  const Columns columns{left, value, lanes, (left + width - lanes) / sim::warp_size};
  take_step(session, *step, columns.lane_width);

  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(2));
  draw_accesses(cursor.lane);
  draw_strip(columns, cursor);
  if (has_shuffles(session, *step)) draw_shuffle(session, columns, cursor.lane);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const float whole_rows =
      std::floor(ImGui::GetContentRegionAvail().y / scaled(row_height)) * scaled(row_height);
  ImGui::BeginChild("variables", {0, std::max(whole_rows, 1.0F)}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_AlwaysVerticalScrollbar);
  std::string variable;
  for (size_t index = 0; index < rows_.size(); ++index) {
    const LaneRow& row = rows_[index];
    if (row.kind != LaneRow::Kind::member) variable = row.name;
    const std::string id = row.kind == LaneRow::Kind::member ? variable + row.name : row.name;
    ImGui::PushID(static_cast<int>(index));
    const bool is_open = draw_name(row, columns, cursor.lane, id);
    ImGui::PopID();
    const bool is_in_view = ImGui::IsRectVisible(
        ImGui::GetItemRectMin() + ImVec2(0, scaled(row_height - 2)), ImGui::GetItemRectMax());
    if (must_scroll_ && (row.changed != 0 || is_access(row)) && !is_in_view) {
      const float rows_in_view = std::floor(ImGui::GetWindowHeight() / scaled(row_height));
      const float bottom = ImGui::GetCursorPosY();
      ImGui::SetScrollY(std::max(bottom - rows_in_view * scaled(row_height), 0.0F));
    }
    if (ImGui::IsItemVisible() && (row.members == 0 || !is_open))
      draw_cells(session, index, columns, cursor.lane, id);
    if (!is_open) index += row.members;
  }
  ImGui::EndChild();
  ImGui::PopStyleVar(2);
  return std::exchange(clicked_, {});
}

}  // namespace warplens::gui
