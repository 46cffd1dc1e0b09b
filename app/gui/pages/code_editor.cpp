#include "gui/pages/code_editor.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "gui/pages/code_text.hpp"
#include "gui/pages/listing.hpp"
#include "gui/widgets/drawing.hpp"
#include "gui/widgets/widgets.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

float advance_of(std::string_view words) {
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, words.begin(), words.end())
      .x;
}

void draw_coloured(ImDrawList& drawing, ImVec2 pen, std::string_view line) {
  for (const CodePiece& piece : colour_line(line)) {
    const float before = advance_of({line.begin(), piece.text.begin()});
    drawing.AddText(pen + ImVec2(before, 0), ImGui::GetColorU32(ink_of(piece.kind)),
                    piece.text.begin(), piece.text.end());
  }
}

void draw_mark(ImDrawList& drawing, const Diagnostic& found, ImRect row, float text_end) {
  const ImVec4 colour = found.is_error ? colours::bad : colours::warm;
  drawing.AddRectFilled(row.Min, row.Max, ImGui::GetColorU32(colours::faded(colour, 0.2F)));
  const float left = text_end + scaled(24);
  drawing.AddText({left, row.Min.y}, ImGui::GetColorU32(colour),
                  shortened(found.message, row.Max.x - scaled(16) - left).c_str());
  if (ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect({left, row.Min.y}, row.Max, false))
    show_tooltip(found.message);
  landmarks()["marked line/" + std::to_string(found.line)] = {row.Min, row.Max};
}

}  // namespace

void CodeEditor::draw(WatchedFile& file, const std::vector<Diagnostic>& marks) {
  const FontScope font(FontScope::code, FontScope::Weight::fixed_width);
  const float numbers = width_of("0000");
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + numbers + scaled(4));
  const std::string label = "##" + file.path().string();
  ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID(label.c_str()));
  // While it has the focus, ImGui works on a copy of its own.
  if (const std::pair read(&std::as_const(file), file.reads());
      std::exchange(shown_read_, read) != read && state != nullptr)
    state->ReloadUserBufAndKeepSelection();
  // Esc would have it undo all that was typed since it got the focus.
  if (ImGui::IsKeyPressed(ImGuiKey_Escape) && state != nullptr && ImGui::GetActiveID() == state->ID)
    ImGui::ClearActiveID();

  // Its own text is invisible, and ours lies over it.
  ImGui::PushStyleColor(ImGuiCol_Text, colours::rgb(0, 0));
  ImGui::PushStyleColor(ImGuiCol_FrameBg, colours::canvas);
  ImGui::InputTextMultiline(label.c_str(), &file.text, {-FLT_MIN, -FLT_MIN},
                            ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo);
  ImGui::PopStyleColor(2);
  mark("editor");
  if (ImGui::IsItemActivated() || ImGui::IsItemEdited()) framed_line_ = 0;
  const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  if (children.empty()) return;
  ImGuiWindow& box = *children.back();

  const float height = ImGui::GetFontSize();
  if (const int line = std::exchange(wanted_line_, 0); line > 0)
    ImGui::SetScrollY(&box, static_cast<float>(line) * height - box.Size.y / 2);
  is_active_ = state != nullptr && ImGui::GetActiveID() == state->ID;
  const ImVec2 origin = box.Pos + ImGui::GetStyle().FramePadding -
                        ImVec2(is_active_ ? state->Scroll.x : 0, box.Scroll.y);
  box.DrawList->PushClipRect(box.InnerClipRect.Min, box.InnerClipRect.Max);
  int number = 0;
  for (const std::string_view line : lines_of(file.text)) {
    const ImVec2 pen = origin + ImVec2(0, height * static_cast<float>(number++));
    if (pen.y + height < box.Pos.y || pen.y > box.Pos.y + box.Size.y) continue;
    const auto found = std::ranges::find(marks, number, &Diagnostic::line);
    const ImRect whole(box.Pos.x, pen.y, box.Pos.x + box.Size.x, pen.y + height);
    if (found != marks.end()) draw_mark(*box.DrawList, *found, whole, pen.x + advance_of(line));
    if (number == framed_line_) {
      box.DrawList->AddRect(whole.Min, whole.Max, ImGui::GetColorU32(colours::accent));
      landmarks()["framed line/" + std::to_string(number)] = {whole.Min, whole.Max};
    }
    draw_coloured(*box.DrawList, pen, line);
    if (pen.y >= box.Pos.y && pen.y + height <= box.Pos.y + box.Size.y)
      text_at({box.Pos.x - scaled(4), pen.y}, {1, 0}, std::to_string(number),
              found == marks.end() ? colours::slate : colours::bad);
  }
  box.DrawList->PopClipRect();
}

}  // namespace warplens::gui
