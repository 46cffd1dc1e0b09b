#include "gui/pages/listing.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

using sim::Counts;

struct MarginColumn {
  const char* heading;
  const char* meaning;
  std::string (*cell)(const Counts& counts);
};

std::string beside_ideal(uint64_t cost, uint64_t ideal) {
  const double ratio =
      static_cast<double>(cost) / static_cast<double>(std::max<uint64_t>(ideal, 1));
  return format_count(cost) + (ratio >= 1.5 ? std::format(" {:.0f}×", ratio) : "");
}

constexpr std::array margin_columns{
    MarginColumn{"instr.", "PTX instructions, a warp's",
                 [](const Counts& n) { return format_count(n.instructions); }},
    MarginColumn{"lanes", "Active lanes in them, where that is well under 32",
                 [](const Counts& n) {
                   const uint64_t lanes = n.active_lanes / n.instructions;
                   return lanes < 29 ? std::to_string(lanes) : "";
                 }},
    MarginColumn{"sectors",
                 "32-byte sectors of global memory, and how many times the fewest possible",
                 [](const Counts& n) {
                   return beside_ideal(n.load_sectors + n.store_sectors,
                                       n.ideal_load_sectors + n.ideal_store_sectors);
                 }},
    MarginColumn{"shared", "Wavefronts of shared memory, and how many times the fewest possible",
                 [](const Counts& n) {
                   return beside_ideal(n.shared_wavefronts, n.ideal_shared_wavefronts);
                 }},
    MarginColumn{"collide", "Atomics that hit the address of another lane in their warp",
                 [](const Counts& n) { return format_count(n.colliding_atomics); }},
};

/// The columns that have anything to say, and where they lie.
class Margin {
 public:
  explicit Margin(const LineCounts* counts) : counts_(counts) {
    if (counts == nullptr) return;
    for (const MarginColumn& column : margin_columns) {
      float widest = 0;
      for (const auto& [line, each] : *counts)
        widest = std::max(widest, width_of(column.cell(each)));
      if (widest == 0) continue;
      width_ += std::max(widest, width_of(column.heading)) + scaled(12);
      columns_.emplace_back(&column, width_);
    }
    for (const auto& [line, each] : *counts) {
      if (heat_of(each) <= most_heat_) continue;
      most_heat_ = heat_of(each);
      hottest_line_ = line;
    }
  }

  [[nodiscard]] float width() const { return width_; }
  [[nodiscard]] int hottest_line() const { return hottest_line_; }

  void draw_headings() const {
    if (columns_.empty()) return;
    const float left = ImGui::GetCursorPosX();
    for (const auto& [column, right] : columns_) {
      ImGui::SetCursorPosX(left + right - width_of(column->heading));
      text(column->heading, colours::dim);
      explain(std::format("margin/{}", column->heading), column->meaning);
      ImGui::SameLine();
    }
    ImGui::NewLine();
  }

  /// Returns the line's heat, from 0 to 1.
  [[nodiscard]] float draw_line(int line, ImVec2 corner) const {
    if (counts_ == nullptr || !counts_->contains(line)) return 0;
    const Counts& counts = counts_->at(line);
    for (const auto& [column, right] : columns_) {
      const std::string cell = column->cell(counts);
      text_at(corner + ImVec2(right, 0), {1, 0}, cell,
              cell.ends_with("×") ? colours::warm : colours::dim);
    }
    return static_cast<float>(heat_of(counts)) / static_cast<float>(most_heat_);
  }

 private:
  const LineCounts* counts_;
  std::vector<std::pair<const MarginColumn*, float>> columns_;
  float width_ = 0;
  uint64_t most_heat_ = 1;
  int hottest_line_ = 0;
};

void draw_code_line(const CodeLine& line, const Margin& margin, float row_width, bool is_found) {
  const std::array inks{colours::text, colours::accent, colours::warm, colours::plum,
                        colours::good};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImVec4 shade = line.change == CodeLine::Change::added ? colours::good : colours::bad;
  const float heat = margin.draw_line(line.number, corner);
  shade.w = line.change == CodeLine::Change::none ? 0.3F * heat : 0.18F;
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner + ImVec2(margin.width() + scaled(6), 0),
      corner + ImVec2(row_width, ImGui::GetTextLineHeightWithSpacing()), ImGui::GetColorU32(shade));

  if (is_found) {
    ImGui::GetWindowDrawList()->AddRect(
        corner + ImVec2(margin.width() + scaled(6), -scaled(1)),
        corner + ImVec2(row_width, ImGui::GetTextLineHeightWithSpacing()),
        ImGui::GetColorU32(colours::accent), 0, 0, scaled(2));
  }

  ImVec2 pen = corner + ImVec2(margin.width() + scaled(36), 0);
  if (line.number > 0) text_at(pen, {1, 0}, std::to_string(line.number), colours::slate);
  constexpr std::array marks{"", "+", "-"};
  text_at(pen + ImVec2(scaled(3), 0), {0, 0}, marks.at(static_cast<size_t>(line.change)));
  pen.x += scaled(14);
  // A piece's own width is rounded up, which would bend the columns.
  const float letter = width_of(std::string(100, ' ')) / 100;
  for (const CodePiece& piece : colour_line(line.text)) {
    text_at(pen, {0, 0}, piece.text, inks.at(static_cast<size_t>(piece.kind)));
    pen.x += letter * static_cast<float>(piece.text.size());
  }
  ImGui::Dummy({pen.x - corner.x, ImGui::GetTextLineHeight()});
  if (is_found) mark("found line");
}

}  // namespace

std::string format_count(uint64_t count) {
  if (count == 0) return "";
  auto value = static_cast<double>(count);
  for (const char* unit : {"", "k", "M"}) {
    if (value < 999.5) return std::format("{:.3g}{}", value, unit);
    value /= 1000;
  }
  return std::format("{:.3g}G", value);
}

void draw_listing(const std::string& name, const std::vector<CodeLine>& lines,
                  const std::string& find, const LineCounts* counts) {
  const auto is_found = [&](const CodeLine& line) {
    return !find.empty() && line.text.find(find) != std::string::npos;
  };
  const FontScope font(FontScope::code, FontScope::Weight::fixed_width);
  const Margin margin(counts);
  margin.draw_headings();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::canvas);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(scaled(2)));
  ImGui::BeginChild((name + find + (counts == nullptr ? "" : " counted")).c_str(), {0, 0},
                    ImGuiChildFlags_None, ImGuiWindowFlags_HorizontalScrollbar);
  const float row_height = ImGui::GetTextLineHeightWithSpacing();
  // It can scroll only once it knows its length, which is in its second frame.
  int& age = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("age"));
  age = std::min(age + 1, 3);
  if (age == 2) {
    auto wanted = std::ranges::find_if(lines, is_found);
    if (wanted == lines.end() && margin.hottest_line() > 0)
      wanted = std::ranges::find(lines, margin.hottest_line(), &CodeLine::number);
    const float top = static_cast<float>(wanted - lines.begin()) * row_height;
    if (wanted != lines.end()) ImGui::SetScrollY(top - ImGui::GetWindowHeight() * 0.45F);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(lines.size()), row_height);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      draw_code_line(lines[i], margin, ImGui::GetWindowWidth() + ImGui::GetScrollX(),
                     is_found(lines[i]));
  }
  ImGui::EndChild();
  mark("listing");
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

}  // namespace warplens::gui
