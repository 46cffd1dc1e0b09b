#include "gui/pages/access_list.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <utility>

#include "classroom/figure.hpp"
#include "gui/pages/lane_diagram.hpp"
#include "gui/panels/chart_export.hpp"

namespace warplens::gui {
namespace {

/// Its cost over the least for so many bytes.
double waste_of(const sim::TracedAccess& access) {
  const int unit = access.space == sim::Space::shared ? 128 : 32;
  return 1.0 * access.cost / divide_up(std::popcount(access.lanes) * access.bytes, unit);
}

std::string describe_cost(const sim::TracedAccess& access) {
  return counted(access.cost, access.space == sim::Space::shared ? "wavefront" : "sector");
}

}  // namespace

std::string describe_kind(const sim::TracedAccess& access) {
  return std::format("{} {}", sim::space_names.at(static_cast<size_t>(access.space)),
                     sim::access_kind_names.at(static_cast<size_t>(access.kind)));
}

void AccessList::turn_to(const std::vector<sim::TracedAccess>& accesses, const std::string& kind) {
  const auto interest = [&](const sim::TracedAccess& access) {
    return std::pair(describe_kind(access) == kind, waste_of(access));
  };
  // Between two kernels of one shape, the same access stays chosen, and the two can be compared.
  if (std::exchange(count_, accesses.size()) != accesses.size() || !kind.empty())
    chosen_ = std::ranges::max_element(accesses, {}, interest) - accesses.begin();
  must_scroll_ = true;
}

void AccessList::draw(const std::vector<sim::TracedAccess>& accesses, ImVec2 size,
                      const AccessListOptions& options) {
  const FontScope font(FontScope::small);
  ImGui::BeginChild("accesses", size);
  const float row_height = ImGui::GetTextLineHeightWithSpacing();
  if (std::exchange(must_scroll_, false))
    ImGui::SetScrollY((static_cast<float>(chosen_) - 3) * row_height);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(accesses.size()), row_height);
  while (clipper.Step()) {
    for (size_t i = clipper.DisplayStart; std::cmp_less(i, clipper.DisplayEnd); ++i) {
      const sim::TracedAccess& access = accesses[i];
      const std::string id = std::format("access/{}", i);
      const float width = ImGui::GetContentRegionAvail().x;
      const ImVec2 end = ImGui::GetCursorScreenPos() + ImVec2(width - scaled(4), 0);
      std::string words = std::format(" line {}: {}", access.line, describe_kind(access));
      if (const std::string target = options.name_target ? options.name_target(access) : "";
          !target.empty())
        words = shortened(std::format("{}, in {}", words, target), width - scaled(110));
      if (row(id.c_str(), words, i == chosen_)) chosen_ = i;
      explain(id, "One access of the warp, in the order in which it made them");
      if (options.hides_other_costs && i != chosen_) continue;
      text_at(end, {1, 0}, describe_cost(access),
              waste_of(access) >= 2 ? colours::warm : colours::dim);
    }
  }
  ImGui::EndChild();
}

void draw_access(const sim::TracedAccess& access, const std::vector<std::string_view>& source,
                 const AccessCaption& caption) {
  const FontScope font(FontScope::small);
  ImGui::BeginChild("diagram", {0, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
  if (access.line > 0 && std::cmp_less_equal(access.line, source.size())) {
    const FontScope code(FontScope::code, FontScope::Weight::fixed_width);
    const std::string line(trimmed(source[access.line - 1]));
    text(shortened(line, ImGui::GetContentRegionAvail().x), colours::dim);
  }
  draw_lane_diagram(access, caption.own_lane);
  offer_export([&] {
    return ExportedChart{std::format("A warp of {}: the {} of line {}, in {}", caption.kernel,
                                     describe_kind(access), access.line, describe_cost(access)),
                         caption.origin, table_of_lanes(access),
                         [access, lane = caption.own_lane] { draw_lane_diagram(access, lane); }};
  });
  ImGui::EndChild();
}

}  // namespace warplens::gui
