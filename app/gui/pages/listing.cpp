#include "gui/pages/listing.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "gui/widgets/drawing.hpp"
#include "user_code/kernel_sources.hpp"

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
  explicit Margin(const ListingOptions& options)
      : counts_(options.counts), time_shares_(options.time_shares) {
    if (counts_ == nullptr) return;
    if (time_shares_ != nullptr) width_ = time_width_ = width_of("≈ time") + scaled(4);
    for (const MarginColumn& column : margin_columns) {
      float widest = 0;
      for (const auto& [line, each] : *counts_)
        widest = std::max(widest, width_of(column.cell(each)));
      if (widest == 0) continue;
      width_ += std::max(widest, width_of(column.heading)) + scaled(12);
      columns_.emplace_back(&column, width_);
    }
    for (const auto& [line, each] : *counts_) {
      if (cost_of(line) <= most_cost_) continue;
      most_cost_ = cost_of(line);
      hottest_line_ = line;
    }
  }

  [[nodiscard]] float width() const { return width_; }
  [[nodiscard]] int hottest_line() const { return hottest_line_; }

  void draw_headings() const {
    if (columns_.empty()) return;
    const float left = ImGui::GetCursorPosX();
    if (time_shares_ != nullptr) {
      ImGui::SetCursorPosX(left + time_width_ - width_of("≈ time"));
      text("≈ time", colours::predicted);
      explain("margin/time",
              "The line's share of the predicted time. Waiting for a load counts for the line that "
              "loads.");
      ImGui::SameLine();
    }
    for (const auto& [column, right] : columns_) {
      ImGui::SetCursorPosX(left + right - width_of(column->heading));
      text(column->heading, colours::dim);
      explain(std::format("margin/{}", column->heading), column->meaning);
      ImGui::SameLine();
    }
    ImGui::NewLine();
  }

  /// From 0 to 1.
  [[nodiscard]] float heat(int line) const {
    if (counts_ == nullptr || !counts_->contains(line)) return 0;
    return static_cast<float>(cost_of(line) / most_cost_);
  }

  void draw_line(int line, ImVec2 corner) const {
    if (counts_ == nullptr || !counts_->contains(line)) return;
    const Counts& counts = counts_->at(line);
    if (time_shares_ != nullptr && cost_of(line) >= 0.005)
      text_at(corner + ImVec2(time_width_, 0), {1, 0}, std::format("{:.0f}%", 100 * cost_of(line)),
              colours::predicted);
    for (const auto& [column, right] : columns_) {
      const std::string cell = column->cell(counts);
      text_at(corner + ImVec2(right, 0), {1, 0}, cell,
              cell.ends_with("×") ? colours::warm : colours::dim);
    }
  }

 private:
  [[nodiscard]] double cost_of(int line) const {
    if (time_shares_ == nullptr) return static_cast<double>(heat_of(counts_->at(line)));
    return time_shares_->contains(line) ? time_shares_->at(line) : 0;
  }

  const LineCounts* counts_;
  const std::map<int, double>* time_shares_;
  float time_width_ = 0;
  std::vector<std::pair<const MarginColumn*, float>> columns_;
  float width_ = 0;
  double most_cost_ = 1e-9;
  int hottest_line_ = 0;
};

constexpr float numbers_width = 50;

// A piece's own width is rounded up, which would bend the columns.
float letter_width() { return width_of(std::string(100, ' ')) / 100; }

/// Calls `draw(text, corner)` for the part of `piece` that lies in each row.
void for_each_row_of(std::string_view piece, const std::vector<CodeRow>& rows, ImVec2 corner,
                     const auto& draw) {
  for (const CodeRow& row : rows) {
    const char* begin = std::max(piece.begin(), row.text.begin());
    const char* end = std::min(piece.end(), row.text.end());
    const auto column = static_cast<float>(row.indent + (begin - row.text.begin()));
    if (begin < end)
      draw(std::string_view(begin, end), corner + ImVec2(letter_width() * column, 0));
    corner.y += ImGui::GetTextLineHeightWithSpacing();
  }
}

/// Its place, and the line that it begins on.
std::string describe(const Definition& definition) {
  std::string_view line = kernel_source(definition.file).at(definition.line - 1);
  line.remove_prefix(line.find_first_not_of(' '));
  return std::format("{}:{}  {}", definition.file, definition.line, line);
}

/// Underlines a link. Where it has several definitions, a click offers them in a menu.
void draw_link(const HelperLink& link, Rectangle place, std::optional<Definition>& chosen) {
  landmarks()[std::format("helper/{}", link.text)] = place;
  const bool has_mouse = is_hovered(place);
  ImGui::GetWindowDrawList()->AddLine(
      {place.min.x, place.max.y - 1}, {place.max.x, place.max.y - 1},
      ImGui::GetColorU32(has_mouse ? colours::accent : colours::slate));
  const std::string menu = std::format("{},{}", place.min.x, place.min.y);
  if (has_mouse) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (has_mouse && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    if (link.definitions.size() == 1) {
      chosen = link.definitions[0];
    } else {
      ImGui::OpenPopup(menu.c_str());
    }
  }
  if (!ImGui::BeginPopup(menu.c_str())) return;
  for (const Definition& definition : link.definitions) {
    const std::string description = describe(definition);
    if (ImGui::Selectable(description.c_str())) chosen = definition;
    mark("definition/" + description);
  }
  ImGui::EndPopup();
}

/// As wide as the room, and in as many rows as that takes.
void draw_code_line(const CodeLine& line, const Margin& margin, bool is_found,
                    const HelperIndex* helpers, std::optional<Definition>& chosen) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float left = margin.width() + scaled(numbers_width);
  const std::vector<CodeRow> rows =
      wrap_line(line.text, static_cast<size_t>(std::max((width - left) / letter_width(), 20.0F)));
  const ImVec2 size(width, ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(rows.size()));
  ImGui::Dummy(size - ImVec2(0, ImGui::GetStyle().ItemSpacing.y));
  if (!ImGui::IsItemVisible()) return;

  margin.draw_line(line.number, corner);
  ImVec4 shade = line.change == CodeLine::Change::added ? colours::good : colours::bad;
  if (line.change == CodeLine::Change::differs) shade = colours::accent;
  shade.w = line.change == CodeLine::Change::none ? 0.3F * margin.heat(line.number) : 0.18F;
  const ImVec2 shaded = corner + ImVec2(margin.width() + scaled(6), 0);
  fill_rectangle({shaded, corner + size}, shade);
  if (is_found) {
    outline_rectangle({shaded - ImVec2(0, scaled(1)), corner + size}, colours::accent, 2);
    mark("found line");
  }
  const ImVec2 number_end = corner + ImVec2(left - scaled(14), 0);
  if (line.number > 0) text_at(number_end, {1, 0}, std::to_string(line.number), colours::slate);
  constexpr std::array marks{"", "+", "-", ""};
  text_at(number_end + ImVec2(scaled(3), 0), {0, 0}, marks.at(static_cast<size_t>(line.change)));
  const ImVec2 code = corner + ImVec2(left, 0);
  for (const CodePiece& piece : colour_line(line.text)) {
    for_each_row_of(piece.text, rows, code, [&](std::string_view part, ImVec2 start) {
      text_at(start, {0, 0}, part, ink_of(piece.kind));
    });
  }
  if (helpers == nullptr) return;
  for (const HelperLink& link : helpers->links_in(line.text, line.number)) {
    for_each_row_of(link.text, rows, code, [&](std::string_view part, ImVec2 start) {
      draw_link(link, {start, start + ImVec2(width_of(part), ImGui::GetTextLineHeight())}, chosen);
    });
  }
}

/// For a class, code with no margin is as large as its longest line allows.
float font_size_for(const std::vector<CodeLine>& lines, const ListingOptions& options) {
  if (!are_details_hidden() || options.counts != nullptr) return FontScope::code;
  size_t longest = 1;
  for (const CodeLine& line : lines) longest = std::max(longest, line.text.size());
  const FontScope font(FontScope::code, FontScope::Weight::fixed_width);
  const float room = ImGui::GetContentRegionAvail().x - scaled(numbers_width + 20);
  const float fitting = FontScope::code * room / (letter_width() * static_cast<float>(longest));
  return std::clamp(std::floor(fitting), FontScope::code, 22.0F);
}

}  // namespace

ImVec4 ink_of(CodePiece::Kind kind) {
  return std::array{colours::text, colours::accent, colours::warm, colours::plum, colours::good}.at(
      static_cast<size_t>(kind));
}

std::optional<Definition> draw_listing(const std::string& name, const std::vector<CodeLine>& lines,
                                       const ListingOptions& options) {
  const std::string& find = options.find;
  const auto is_found = [&](const CodeLine& line) {
    return (!find.empty() && line.text.find(find) != std::string::npos) ||
           (line.number > 0 && line.number == options.marked_line);
  };
  if (!find.empty() && std::ranges::none_of(lines, is_found))
    text(std::format("No line here holds '{}'", find), colours::dim);
  const FontScope font(font_size_for(lines, options), FontScope::Weight::fixed_width);
  const Margin margin(options);
  margin.draw_headings();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::canvas);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(scaled(2)));
  const std::string id =
      std::format("{} {} {} {}", name, find, options.marked_line, options.counts != nullptr);
  ImGui::BeginChild(id.c_str(), {0, 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_AlwaysVerticalScrollbar);
  auto wanted = std::ranges::find_if(lines, is_found);
  if (wanted == lines.end()) {
    wanted = std::ranges::find_if(lines, [](const CodeLine& line) {
      return line.change != CodeLine::Change::none && !line.text.starts_with("//");
    });
  }
  if (wanted == lines.end() && margin.hottest_line() > 0)
    wanted = std::ranges::find(lines, margin.hottest_line(), &CodeLine::number);
  const bool is_new =
      !std::exchange(*ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("seen")), true);
  std::optional<Definition> chosen;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    draw_code_line(*line, margin, is_found(*line), options.helpers, chosen);
    if (is_new && line == wanted) ImGui::SetScrollHereY(0.45F);
  }
  ImGui::EndChild();
  mark("listing");
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  return chosen;
}

}  // namespace warplens::gui
