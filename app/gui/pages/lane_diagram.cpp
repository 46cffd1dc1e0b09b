#include "gui/pages/lane_diagram.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "gui/widgets/drawing.hpp"
#include "simulator/lanes.hpp"

namespace warplens::gui {
namespace {

constexpr int bank_count = 32;
constexpr int bank_bytes = 4;
constexpr int sector_bytes = 32;

LaneTargets banks_of(const sim::TracedAccess& access) {
  LaneTargets targets{bank_count, {}, {}};
  std::array<std::vector<uint64_t>, bank_count> words;
  for (const int lane : sim::EachLane{access.lanes}) {
    for (int byte = 0; byte < access.bytes; byte += bank_bytes) {
      const uint64_t word = (access.addresses[lane] + byte) / bank_bytes;
      std::vector<uint64_t>& wanted = words[word % bank_count];
      const auto depth = static_cast<int>(std::ranges::find(wanted, word) - wanted.begin());
      if (std::cmp_equal(depth, wanted.size())) wanted.push_back(word);
      targets.hits.push_back({lane, static_cast<int>(word % bank_count), depth});
    }
  }
  return targets;
}

LaneTargets sectors_of(const sim::TracedAccess& access) {
  std::set<uint64_t> sectors;
  for (const int lane : sim::EachLane{access.lanes})
    sectors.insert(access.addresses[lane] / sector_bytes);
  LaneTargets targets{static_cast<int>(sectors.size()), {}, {}};
  for (const uint64_t sector : sectors)
    targets.follows_gap.push_back(sector != *sectors.begin() && !sectors.contains(sector - 1));
  for (const int lane : sim::EachLane{access.lanes}) {
    const uint64_t address = access.addresses[lane];
    const auto column = std::distance(sectors.begin(), sectors.find(address / sector_bytes));
    targets.hits.push_back(
        {lane, static_cast<int>(column), 0, static_cast<int>(address % sector_bytes)});
  }
  return targets;
}

/// A row of cells across the diagram.
struct Strip {
  ImVec2 corner;
  ImVec2 cell;

  [[nodiscard]] ImVec2 at(int column, float across = 0, float down = 0) const {
    return corner + ImVec2((static_cast<float>(column) + across) * cell.x, down * cell.y);
  }
  /// The part of a cell between two heights, each from 0 to 1.
  [[nodiscard]] Rectangle part(int column, float top = 0, float bottom = 1) const {
    return {at(column, 0, top) + ImVec2(1, 0), at(column, 1, bottom) - ImVec2(1, 0)};
  }
};

/// The share of the sectors' bytes that some lane wanted.
double share_used(const sim::TracedAccess& access, const LaneTargets& targets) {
  std::set<std::pair<int, int>> pieces;
  for (const LaneTargets::Hit& hit : targets.hits) pieces.emplace(hit.column, hit.byte);
  return static_cast<double>(pieces.size()) * access.bytes / (targets.columns * sector_bytes);
}

void draw_verdict_on(const sim::TracedAccess& access, const LaneTargets& targets, int passes) {
  const FontScope font(22, FontScope::Weight::bold);
  const bool is_shared = access.space == sim::Space::shared;
  const double used = is_shared ? std::max(1.0 * access.bytes / bank_bytes, 1.0) / passes
                                : share_used(access, targets);
  const std::string words =
      is_shared ? std::format("{}: {}", counted(passes, "wavefront"),
                              used < 1 ? "lanes queue at a bank" : "no bank conflict")
                : std::format("{}: {} bytes moved, {:.0f}% of them used",
                              counted(targets.columns, "sector"), targets.columns * sector_bytes,
                              100 * used);
  const ImVec4 poor = used > 0.4 ? colours::warm : colours::bad;
  text(shortened(words, ImGui::GetContentRegionAvail().x), used > 0.75 ? colours::good : poor);
}

void draw_hit(const LaneTargets::Hit& hit, const sim::TracedAccess& access, const Strip& lanes,
              const Strip& targets, float layer, bool is_own) {
  const bool is_shared = access.space == sim::Space::shared;
  const float top = is_shared ? layer * static_cast<float>(hit.depth)
                              : static_cast<float>(hit.byte) / sector_bytes;
  Rectangle place = targets.part(
      hit.column, top, top + (is_shared ? layer : static_cast<float>(access.bytes) / sector_bytes));
  place.max.y = std::max(place.max.y - (is_shared ? 1 : 0), place.min.y + 1);
  // Wide accesses need several turns at best.
  const bool waits = hit.depth >= std::max(access.bytes / bank_bytes, 1);
  ImVec4 colour = waits ? colours::bad : colours::accent;
  if (is_own) colour = colours::text;
  fill_rectangle(place, colour);
  ImGui::GetWindowDrawList()->AddLine(lanes.at(hit.lane, 0.5F, 1), targets.at(hit.column, 0.5F),
                                      ImGui::GetColorU32(colour), scaled(is_own ? 2.2F : 1));
}

}  // namespace

LaneTargets targets_of(const sim::TracedAccess& access) {
  return access.space == sim::Space::shared ? banks_of(access) : sectors_of(access);
}

Table table_of_lanes(const sim::TracedAccess& access) {
  const bool is_shared = access.space == sim::Space::shared;
  Table table{{"lane", is_shared ? "bank" : "sector", is_shared ? "turn" : "byte"}};
  for (const LaneTargets::Hit& hit : targets_of(access).hits)
    table.rows.push_back(
        {1.0 * hit.lane, 1.0 * hit.column, 1.0 * (is_shared ? hit.depth : hit.byte)});
  return table;
}

void draw_lane_diagram(const sim::TracedAccess& access, int own_lane) {
  const LaneTargets found = targets_of(access);
  const int deepest = std::ranges::max(found.hits, {}, &LaneTargets::Hit::depth).depth + 1;
  draw_verdict_on(access, found, deepest);
  const FontScope font(13);
  const bool is_shared = access.space == sim::Space::shared;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(scaled(46), 0);
  const float row = scaled(18);
  const Strip lanes{corner, {(room.x - scaled(46)) / sim::warp_size, row}};
  // A sector always has the same size, so that the area is what the memory has to move.
  const float deep = std::max(room.y * 0.55F - row, row);
  const Strip targets{lanes.at(0, static_cast<float>(sim::warp_size - found.columns) / 2) +
                          ImVec2(0, room.y - deep - row),
                      {lanes.cell.x, deep}};
  const Strip numbers{targets.at(0, 0, 1), lanes.cell};

  text_at(lanes.at(0, 0, 0.5F) - ImVec2(scaled(4), 0), {1, 0.5F}, "lane", colours::dim);
  text_at(numbers.at(0, 0, 0.5F) - ImVec2(scaled(4), 0), {1, 0.5F}, is_shared ? "bank" : "sector",
          colours::dim);
  for (int lane = 0; lane < sim::warp_size; ++lane) {
    const bool is_active = sim::has_lane(access.lanes, lane);
    const ImVec4 colour = is_active ? colours::selected : colours::control;
    fill_rectangle(lanes.part(lane), lane == own_lane ? colours::text : colour);
    if (is_active)
      draw_fitted_text(lanes.part(lane), std::to_string(lane), 13,
                       lane == own_lane ? colours::canvas : colours::text);
  }
  for (int column = 0; column < found.columns; ++column) {
    fill_rectangle(targets.part(column),
                   is_shared ? colours::control : colours::faded(colours::bad, 0.75F));
    draw_fitted_text(numbers.part(column), std::to_string(column), 13, colours::dim);
    if (!is_shared && found.follows_gap[column])
      text_at(numbers.at(column, 0, 0.5F), {0.5F, 0.5F}, "·", colours::warm);
  }
  const float layer = std::min(1 / static_cast<float>(deepest), row / deep);
  for (const bool own : {false, true}) {
    for (const LaneTargets::Hit& hit : found.hits) {
      if ((hit.lane == own_lane) == own) draw_hit(hit, access, lanes, targets, layer, own);
    }
  }
  ImGui::Dummy(room);
  explain(
      "lanes",
      is_shared
          ? "A bank gives one word at a time, so the tallest pile sets the number of wavefronts."
          : "Each column is a sector of 32 bytes, which is moved whole. Blue is what was wanted "
            "of it, and red is what was moved for nothing. A dot between two numbers is a jump in "
            "memory.");
}

}  // namespace warplens::gui
