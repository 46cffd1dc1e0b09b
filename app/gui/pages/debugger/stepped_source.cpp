#include "gui/pages/debugger/stepped_source.hpp"

#include <cmath>
#include <format>
#include <utility>

#include "gui/pages/listing.hpp"
#include "gui/widgets/drawing.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

constexpr float markers_width = 96;
constexpr float number_width = 44;

enum class WarpStatus : uint8_t { watched, running, at_barrier, not_started, finished };

using Markers = std::map<WarpStatus, std::vector<int>>;

/// By line.
std::map<int, Markers> markers_in(const debugger::Replay& replay, const debugger::Cursor& cursor,
                                  size_t file) {
  std::map<int, Markers> markers;
  for (int warp = 0; warp < replay.warps(); ++warp) {
    const std::optional<debugger::StepIndex> latest = replay.latest_step(warp, cursor.step);
    const sim::LineStep& step = replay[latest.value_or(0)];
    WarpStatus status = step.ends_at_barrier != 0 ? WarpStatus::at_barrier : WarpStatus::running;
    if (step.returned == replay.lanes_of(warp)) status = WarpStatus::finished;
    if (!latest) status = WarpStatus::not_started;
    if (warp == cursor.warp && latest) status = WarpStatus::watched;
    if (step.file == file) {
      markers[step.line][status].push_back(warp);
    } else if (file == 0) {
      markers[replay.line_in_kernel_file(latest.value_or(0))][status].push_back(warp);
    }
  }
  return markers;
}

/// "0–3,5".
std::string describe_warps(const std::vector<int>& warps) {
  std::string words;
  for (size_t first = 0, last = 0; first < warps.size(); first = ++last) {
    while (last + 1 < warps.size() && warps[last + 1] == warps[last] + 1) ++last;
    words += std::format("{}{}", first > 0 ? "," : "", warps[first]);
    if (last > first) words += std::format("–{}", warps[last]);
  }
  return words;
}

void draw_markers(const Markers& markers, int line, ImVec2 corner) {
  const std::array inks{colours::accent, colours::good, colours::warm, colours::slate,
                        colours::dim};
  constexpr std::array meanings{"is being watched", "running", "waiting at the barrier",
                                "not started", "finished"};
  const FontScope font(13, FontScope::Weight::bold);
  const float height = ImGui::GetItemRectSize().y;
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  float right = corner.x + scaled(markers_width);
  std::string tooltip;
  for (const auto& [status, warps] : markers) {
    const auto index = static_cast<size_t>(status);
    const std::string label = shortened(describe_warps(warps), right - corner.x - scaled(8));
    const ImVec2 from(right - width_of(label) - scaled(8), corner.y + 1);
    const ImVec2 to(right, corner.y + height - 1);
    const bool is_solid = status < WarpStatus::not_started;
    if (is_solid) fill_rectangle({from, to}, inks.at(index), 4);
    drawing.AddRect(from, to, ImGui::GetColorU32(inks.at(index)), scaled(4));
    text_at((from + to) / 2, {0.5F, 0.5F}, label, is_solid ? colours::canvas : colours::dim);
    right = from.x - scaled(2);
    tooltip += std::format("{}Warp{} {}{} {}", tooltip.empty() ? "" : "\n",
                           warps.size() > 1 ? "s" : "", describe_warps(warps),
                           status == WarpStatus::watched ? "" : ":", meanings.at(index));
  }
  explain(std::format("warps at/{}", line), tooltip);
}

void draw_code(std::string_view line) {
  std::string spaced;
  for (const char letter : line)
    spaced += letter == '\t' ? std::string(4 - spaced.size() % 4, ' ') : std::string(1, letter);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  for (const CodePiece& piece : colour_line(spaced)) {
    const float left =
        width_of(std::string_view(spaced).substr(0, piece.text.data() - spaced.data()));
    text_at(corner + ImVec2(left, 0), {0, 0}, piece.text, ink_of(piece.kind));
  }
  ImGui::Dummy({width_of(spaced), ImGui::GetTextLineHeight()});
}

}  // namespace

std::set<debugger::Breakpoint> SteppedSource::breakpoints_in(
    const debugger::Session& session) const {
  std::set<debugger::Breakpoint> found;
  for (const auto& [name, line] : breakpoints_)
    found.emplace(std::ranges::find(session.files, name, &SourceText::name) - session.files.begin(),
                  line);
  return found;
}

void SteppedSource::draw_header(const debugger::Session& session, debugger::StepIndex step) {
  const FontScope font(FontScope::small);
  std::vector<std::string> names;
  std::ranges::transform(session.files, std::back_inserter(names), &SourceText::name);
  ImGui::AlignTextToFramePadding();
  if (names.size() == 1) {
    text(names[0], colours::dim);
  } else {
    ImGui::SetNextItemWidth(scaled(210));
    if (const auto picked =
            pick("debug/file", names[file_], names, "The kernel's files, to set breakpoints in"))
      file_ = std::ranges::find(names, *picked) - names.begin();
  }
  std::string calls;
  for (const std::string& function : session.replay.calls_at(step))
    calls += (calls.empty() ? "" : " › ") + function;
  if (session.replay[step].depth > session.replay.frame_of(step).depth)
    calls += std::format(", {} deep", counted(session.replay[step].depth, "call"));
  ImGui::SameLine(0, scaled(12));
  text(shortened(calls, ImGui::GetContentRegionAvail().x));
  explain("debug/calls", calls);
}

void SteppedSource::draw_line_number(const std::string& file, int line) {
  const ImVec2 size(scaled(number_width), ImGui::GetTextLineHeight());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const std::string name = std::format("breakpoint/{}", line);
  if (ImGui::InvisibleButton(name.c_str(), size) && breakpoints_.erase({file, line}) == 0)
    breakpoints_.emplace(file, line);
  explain(name, "Click to set or remove a breakpoint");
  const bool is_set = breakpoints_.contains({file, line});
  if (is_set || ImGui::IsItemHovered()) {
    fill_rectangle({corner + ImVec2(scaled(3), 0), corner + size - ImVec2(scaled(3), 0)},
                   colours::faded(colours::bad, is_set ? 1 : 0.3F), 8);
  }
  text_at(corner + ImVec2(size.x - scaled(8), 0), {1, 0}, std::to_string(line),
          is_set ? colours::canvas : colours::slate);
}

void SteppedSource::draw(const debugger::Session& session, const debugger::Cursor& cursor,
                         int other_line) {
  const debugger::StepIndex index =
      session.replay.latest_step(cursor.warp, cursor.step).value_or(0);
  const sim::LineStep& step = session.replay[index];
  const bool has_moved = std::exchange(shown_step_, index) != index;
  if (has_moved || file_ >= session.files.size()) file_ = step.file;
  draw_header(session, index);

  const FontScope font(15, FontScope::Weight::fixed_width);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::canvas);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(scaled(2))});
  const std::vector<std::string_view> lines = lines_of(session.files[file_].text);
  const float row = ImGui::GetTextLineHeightWithSpacing();
  ImGui::SetNextWindowContentSize({0, row * static_cast<float>(lines.size())});
  ImGui::BeginChild("stepped source", {0, 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_HorizontalScrollbar);
  const float top = row * static_cast<float>(step.line - 1);
  if (has_moved && (top < ImGui::GetScrollY() + row ||
                    top > ImGui::GetScrollY() + ImGui::GetWindowHeight() - 3 * row))
    ImGui::SetScrollY(top - ImGui::GetWindowHeight() * 0.4F);
  const std::map<int, Markers> markers = markers_in(session.replay, cursor, file_);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(lines.size()), row);
  while (clipper.Step()) {
    for (int line = clipper.DisplayStart + 1; line <= clipper.DisplayEnd; ++line) {
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const bool is_current = file_ == step.file && line == step.line;
      if (is_current || (file_ == 0 && line == other_line)) {
        fill_rectangle({corner + ImVec2(scaled(markers_width + number_width), -1),
                        corner + ImVec2(ImGui::GetScrollX() + ImGui::GetWindowWidth(), row - 1)},
                       colours::faded(is_current ? colours::accent : colours::bad, 0.25F));
      }
      ImGui::Dummy({scaled(markers_width), ImGui::GetTextLineHeight()});
      if (markers.contains(line)) draw_markers(markers.at(line), line, corner);
      ImGui::SameLine();
      draw_line_number(session.files[file_].name, line);
      ImGui::SameLine();
      draw_code(lines[line - 1]);
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

}  // namespace warplens::gui
