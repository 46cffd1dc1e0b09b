#include "gui/pages/debugger/shared_view.hpp"

#include <format>
#include <utility>

#include "gui/pages/debugger/cell_text.hpp"
#include "gui/pages/pages.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

constexpr float number_font = 13;
constexpr size_t most_members_in_cell = 4;

/// That which the watched lane, or else any, touches in the step.
std::optional<size_t> touched_element(const debugger::Session& session,
                                      const debugger::Cursor& cursor,
                                      const sim::SourceArray& array) {
  for (const debugger::ElementAccess& access : debugger::accesses_in(session, cursor.step)) {
    if (access.array.address != array.address || access.has_failed) continue;
    const int lane =
        sim::has_lane(access.lanes, cursor.lane) ? cursor.lane : sim::first_lane(access.lanes);
    return access.of_lane.at(lane).element;
  }
  return {};
}

void draw_declaration(const sim::SourceArray& array, const sim::SourceType& type) {
  std::string declaration = std::format("{} {}", type.name, array.name);
  for (const uint32_t side : array.shape) declaration += std::format("[{}]", side);
  const FontScope font(15, FontScope::Weight::fixed_width);
  text(declaration);
  mark("shared/" + declaration);
}

}  // namespace

SharedView::SharedView(const debugger::Session& session) : session_(&session), memory_(session) {
  memory_.move_to(session.replay.last());
  for (const sim::SourceArray& array : session.replay.symbols().shared_arrays) {
    const size_t count = array.bytes / session.replay.symbols().types.at(array.type).bytes;
    size_t digits = 3;
    for (size_t element = 0; element < count; element += count / 256 + 1) {
      // A fraction can be rounded, while all the digits of a whole number may matter.
      for (const std::string& number : memory_.cell(digits_.size(), element).members)
        digits = std::max(digits, std::min<size_t>(number.size(),
                                                   number.find('.') == std::string::npos ? 11 : 5));
    }
    digits_.push_back(digits);
  }
}

void SharedView::draw_cell(size_t index, size_t element, Rectangle place, bool shows_numbers) {
  const sim::SourceArray& array = session_->replay.symbols().shared_arrays[index];
  const sim::SourceType& type = session_->replay.symbols().types.at(array.type);
  const debugger::SharedMemory::Cell cell = memory_.cell(index, element);
  const bool is_blank = std::ranges::count(cell.members, "") == std::ssize(cell.members);
  // With no number in it, only its shade says that a cell has been written.
  const ImVec4 filled = shows_numbers ? colours::control : colours::faded(colours::slate, 0.55F);
  fill_rectangle(place, is_blank ? colours::canvas : filled);
  if (cell.is_written) fill_rectangle(place, colours::faded(colours::plum, 0.6F));
  if (cell.is_read) {
    const ImVec4 ink = is_blank ? colours::bad : colours::accent;
    if (!cell.is_written) fill_rectangle(place, colours::faded(ink, 0.4F));
    outline_rectangle(place, ink, 1.5F);
  }
  const size_t count = shows_numbers ? std::min(cell.members.size(), most_members_in_cell) : 0;
  for (size_t i = 0; i < count; ++i) {
    const float width = (place.max.x - place.min.x) / static_cast<float>(count);
    const auto fits = [&](const std::string& words) { return width_of(words) <= width; };
    const ImVec2 corner = place.min + ImVec2(width * static_cast<float>(i), 0);
    draw_fitted_text({corner, {corner.x + width, place.max.y}},
                     shorten_numbers({cell.members[i]}, fits)[0], number_font, colours::text);
  }
  const std::string name = debugger::describe_element(array, static_cast<int64_t>(element));
  if (element < 64) landmarks()["shared/" + name] = place;
  if (!is_hovered(place)) return;
  show_tooltip(is_blank ? name + " has not been written."
                        : std::format("{}: {}\nClick to go back to the step that wrote it.", name,
                                      debugger::join_members(type, cell.members)));
  if (shown_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    clicked_ = debugger::earlier_write(session_->replay, shown_->step + 1,
                                       array.address + element * type.bytes, type.bytes);
}

void SharedView::draw_array(size_t index, const debugger::Cursor& cursor, bool shows_numbers) {
  const sim::SourceArray& array = session_->replay.symbols().shared_arrays[index];
  const sim::SourceType& type = session_->replay.symbols().types.at(array.type);
  draw_declaration(array, type);
  const FontScope font(number_font - 1);
  const size_t count = array.bytes / type.bytes;
  const float margin = scaled(34);
  const float room = ImGui::GetWindowWidth() - margin - ImGui::GetStyle().ScrollbarSize - 2;
  ImVec2 cell(
      (width_of(std::string(digits_.at(index), '0')) + scaled(7)) *
          static_cast<float>(std::clamp<size_t>(type.members.size(), 1, most_members_in_cell)),
      scaled(17));
  // A list wraps at a power of two, in which strides make patterns.
  size_t columns =
      shows_numbers ? std::bit_floor(std::max<size_t>(static_cast<size_t>(room / cell.x), 1)) : 32;
  if (array.shape.size() > 1) columns = std::max(array.shape.back(), 1U);
  const size_t rows = (count + columns - 1) / columns;
  if (!shows_numbers) {
    cell.x = std::min(room / static_cast<float>(columns), cell.y);
    cell.y =
        std::clamp((ImGui::GetWindowHeight() / static_cast<float>(digits_.size()) - scaled(34)) /
                       static_cast<float>(rows),
                   scaled(4), std::max(cell.x, scaled(4)));
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(margin, shows_numbers ? cell.y : 0);
  const auto place_of = [&](size_t row, size_t column) -> Rectangle {
    const ImVec2 from = corner + cell * ImVec2(static_cast<float>(column), static_cast<float>(row));
    return {from, from + cell - ImVec2(1, 1)};
  };
  ImGui::Dummy(place_of(rows, columns).min - ImGui::GetCursorScreenPos());
  for (size_t column = 0; shows_numbers && column < std::min(columns, count); ++column)
    text_at(place_of(0, column).min + ImVec2(cell.x / 2, 0), {0.5F, 1}, std::to_string(column),
            colours::slate);
  for (size_t row = 0; row < rows; ++row) {
    if (!ImGui::IsRectVisible(place_of(row, 0).min, place_of(row, columns).max)) continue;
    if (shows_numbers)
      text_at(place_of(row, 0).min + ImVec2(-scaled(4), cell.y / 2), {1, 0.5F},
              std::to_string(array.shape.size() > 1 ? row : row * columns), colours::slate);
    for (size_t column = 0; column < std::min(columns, count - row * columns); ++column) {
      const Rectangle place = place_of(row, column);
      if (ImGui::IsRectVisible(place.min, place.max))
        draw_cell(index, row * columns + column, place, shows_numbers);
    }
  }
  const std::optional<size_t> touched =
      must_scroll_ ? touched_element(*session_, cursor, array) : std::nullopt;
  if (!touched) return;
  const Rectangle place = place_of(*touched / columns, *touched % columns);
  const ImVec2 within = place.max - ImGui::GetWindowPos();
  if (within.x < cell.x || within.x > room + margin) ImGui::SetScrollFromPosX(within.x);
  if (within.y < cell.y || within.y > ImGui::GetWindowHeight() - cell.y)
    ImGui::SetScrollFromPosY(within.y);
}

std::optional<debugger::Cursor> SharedView::draw(const debugger::Cursor& cursor,
                                                 bool& shows_numbers) {
  const size_t arrays = session_->replay.symbols().shared_arrays.size();
  if (arrays == 0) {
    draw_in_the_middle("This kernel has no shared memory.", colours::dim);
    return {};
  }
  must_scroll_ = std::exchange(shown_, cursor) != cursor;
  if (must_scroll_) memory_.move_to(cursor.step);
  {
    const FontScope font(FontScope::small);
    if (!are_details_hidden()) {
      ImGui::Checkbox("Numbers", &shows_numbers);
      explain("shared/numbers", "Without the numbers, a large array fits in the pane");
      ImGui::SameLine(0, scaled(14));
    }
    text(std::format("In this step warp {}", session_->replay[cursor.step].warp), colours::dim);
    ImGui::SameLine();
    text("reads", colours::accent);
    ImGui::SameLine();
    text("and", colours::dim);
    ImGui::SameLine();
    text("writes", colours::plum);
  }
  ImGui::BeginChild("shared arrays", {0, 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_HorizontalScrollbar);
  for (size_t index = 0; index < arrays; ++index)
    draw_array(index, cursor, shows_numbers && !are_details_hidden());
  ImGui::EndChild();
  return std::exchange(clicked_, {});
}

}  // namespace warplens::gui
