#include "gui/widgets/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

ImVec2 size_of(std::string_view words) { return ImGui::CalcTextSize(words.begin(), words.end()); }

}  // namespace

std::map<std::string, Rectangle, std::less<>>& landmarks() {
  static std::map<std::string, Rectangle, std::less<>> places;
  return places;
}

void mark(const std::string& name) {
  landmarks()[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void explain(const std::string& name, std::string_view tooltip) {
  mark(name);
  constexpr ImGuiHoveredFlags when = ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_Stationary |
                                     ImGuiHoveredFlags_NoSharedDelay |
                                     ImGuiHoveredFlags_AllowWhenDisabled;
  if (!ImGui::IsAnyMouseDown() && ImGui::IsItemHovered(when)) show_tooltip(tooltip);
}

void text(std::string_view words, ImVec4 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.begin(), words.end());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImVec4 colour) {
  // ImGui would also break a line after the point of 4.44. It is left only the longest words.
  const float room = ImGui::GetContentRegionAvail().x;
  std::string lines(words);
  for (size_t start = 0, space = 0, end = 0; end < lines.size(); space = end) {
    end = std::min(lines.find_first_of(" \n", space + 1), lines.size());
    if (lines[space] == '\n') start = space + 1;
    if (space <= start || width_of(words.substr(start, end - start)) <= room) continue;
    lines[space] = '\n';
    start = space + 1;
  }
  ImGui::PushTextWrapPos(0);
  text(lines, colour);
  ImGui::PopTextWrapPos();
}

float width_of(std::string_view words) { return size_of(words).x; }

std::string shortened(std::string words, float width) {
  if (width_of(words) <= width) return words;
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width - width_of("…"), 1.0F), 0,
                                  words.data(), words.data() + words.size(), &end);
  words.resize(end - words.data());
  return words + "…";
}

bool& are_details_hidden() {
  static bool are_hidden = false;
  return are_hidden;
}

void text_at(ImVec2 point, ImVec2 alignment, std::string_view words, ImVec4 colour) {
  const ImVec2 corner = point - size_of(words) * alignment;
  ImGui::GetWindowDrawList()->AddText({std::round(corner.x), std::round(corner.y)},
                                      ImGui::GetColorU32(colour), words.begin(), words.end());
}

void label_at(ImVec2 point, ImVec2 alignment, std::string_view words, ImVec4 colour) {
  const ImVec2 size = size_of(words) + ImVec2(scaled(16), scaled(6));
  const ImVec2 corner = point - size * alignment;
  fill_rectangle({corner, corner + size}, colours::faded(colours::canvas, 0.85F), 4);
  text_at(corner + size / 2, {0.5F, 0.5F}, words, colour);
}

void draw_predicted_bar(ImVec2 min, ImVec2 max, ImVec4 colour) {
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  const float height = max.y - min.y;
  const float step = scaled(8);
  drawing.PushClipRect(min, max, true);
  for (int stripe = 0; static_cast<float>(stripe) * step < max.x - min.x + height; ++stripe) {
    const float x = min.x + static_cast<float>(stripe) * step;
    drawing.AddLine({x, min.y}, {x - height, max.y},
                    ImGui::GetColorU32(colours::faded(colour, 0.7F)), scaled(1.5F));
  }
  drawing.PopClipRect();
  outline_rectangle({min, max}, colour, 1.5F);
}

void draw_facts(const std::vector<std::pair<std::string, std::string>>& facts, int across) {
  if (!ImGui::BeginTable("facts", 2 * across,
                         ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchProp))
    return;
  const size_t rows = divide_up(static_cast<int>(facts.size()), across);
  for (size_t line = 0; line < rows; ++line) {
    ImGui::TableNextRow();
    for (size_t i = line; i < facts.size(); i += rows) {
      ImGui::TableNextColumn();
      text(facts[i].first, colours::dim);
      ImGui::TableNextColumn();
      text(facts[i].second);
    }
  }
  ImGui::EndTable();
}

void heading(std::string_view title) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY()) ImGui::Spacing();
  const FontScope font(FontScope::small, FontScope::Weight::bold);
  text(title, colours::dim);
}

bool button(const char* label, const std::string& name, std::string_view tooltip, bool is_enabled) {
  ImGui::BeginDisabled(!is_enabled);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  explain(name, tooltip);
  return pressed;
}

float width_of_buttons(std::initializer_list<const char*> labels) {
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = -style.ItemSpacing.x;
  for (const char* label : labels)
    width += width_of(label) + 2 * style.FramePadding.x + style.ItemSpacing.x;
  return width;
}

HeadingButtons::HeadingButtons(std::initializer_list<const char*> labels) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, scaled(1));
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, scaled(2));
  same_line_from_right(width_of_buttons(labels));
}

float segment_width(int across) {
  return (ImGui::GetContentRegionAvail().x - (across - 1) * scaled(2)) / across;
}

bool toggle_button(const char* label, bool on, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, on ? colours::selected : colours::control);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? colours::selected : colours::hovered);
  if (width > 0) ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  const bool pressed = ImGui::Button(label, {width, 0});
  if (width > 0) ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  return pressed;
}

bool row(const char* id, std::string_view words, bool selected, ImGuiSelectableFlags flags) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushID(id);
  const bool pressed = ImGui::Selectable("##row", selected, flags);
  ImGui::PopID();
  text_at(start, {0, 0}, shortened(std::string(words), width));
  return pressed;
}

std::optional<std::string> pick(const std::string& id, const std::string& current,
                                const std::vector<std::string>& names, std::string_view tooltip) {
  // The current name is drawn here, since ImGui would cut it at a "##".
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 start = ImGui::GetCursorScreenPos() + padding;
  const std::string shown =
      shortened(current, ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - padding.x);
  ImDrawList* panel = ImGui::GetWindowDrawList();
  const bool is_open = ImGui::BeginCombo(("##" + id).c_str(), "", ImGuiComboFlags_HeightLarge);
  panel->AddText(start, ImGui::GetColorU32(ImGuiCol_Text), shown.c_str());
  if (!is_open) {
    explain(id, tooltip);
    return {};
  }
  std::optional<std::string> picked;
  int number = 0;
  for (const std::string& name : names) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(number++);
    if (ImGui::Selectable("##name", name == current, ImGuiSelectableFlags_None,
                          {std::max(width_of(name), ImGui::GetContentRegionAvail().x), 0}))
      picked = name;
    ImGui::PopID();
    mark(std::format("{}/{}", id, name));
    text_at(corner, {0, 0}, name);
  }
  ImGui::EndCombo();
  return picked;
}

void field_label(std::string_view label) {
  ImGui::AlignTextToFramePadding();
  text(label);
  ImGui::SameLine(scaled(100));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void same_line_from_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

bool begin_dialog(const char* title, ImVec2 design_size) {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(design_size * scaled(1));
  return ImGui::BeginPopupModal(title, nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void end_dialog_with_close_button(const std::string& name) {
  if (button("Close", name + "/close", "Close this (Esc)") || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void begin_overlay(const char* name, ImVec2 point, ImVec2 alignment, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(point, ImGuiCond_Always, alignment);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_count(uint64_t count) {
  if (count == 0) return "";
  auto value = static_cast<double>(count);
  for (const char* unit : {"", "k", "M"}) {
    if (value < 999.5) return std::format("{:.3g}{}", value, unit);
    value /= 1000;
  }
  return std::format("{:.3g}G", value);
}

std::string format_round_time(double microseconds) {
  if (microseconds >= 1e6) return std::format("{:g} s", microseconds / 1e6);
  if (microseconds >= 1e3) return std::format("{:g} ms", microseconds / 1e3);
  return std::format("{:g} µs", microseconds);
}

bool choose_number(const char* id, int& number, int least, int most, std::string_view tooltip) {
  const int before = number;
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemInnerSpacing, scaled(2));
  ImGui::SetNextItemWidth(width_of(std::to_string(most)) + 2 * ImGui::GetFrameHeight() +
                          scaled(28));
  ImGui::InputInt(std::format("##{}", id).c_str(), &number);
  ImGui::PopStyleVar();
  explain(id, tooltip);
  number = std::clamp(number, least, most);
  return number != before;
}

bool is_clicked_link() {
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return ImGui::IsItemClicked();
}

}  // namespace warplens::gui
