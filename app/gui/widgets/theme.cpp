#include "gui/widgets/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>

namespace warplens::gui {
namespace {

void paint(ImGuiStyle& style) {
  const auto set = [&](ImVec4 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  set(colours::text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set(colours::dim, {ImGuiCol_TextDisabled});
  set(colours::panel, {ImGuiCol_WindowBg});
  set(colours::popup, {ImGuiCol_PopupBg});
  set(colours::line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight});
  set(colours::control,
      {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(colours::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
  set(colours::selected,
      {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(colours::accent, {ImGuiCol_CheckMark, ImGuiCol_NavCursor, ImGuiCol_PlotHistogram});
  set(colours::faded(colours::accent, 0.5F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(colours::slate, {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(colours::rgb(0, 0), {ImGuiCol_ScrollbarBg});
  set(colours::rgb(0, 0.55F), {ImGuiCol_ModalWindowDimBg});
}

void style_plots(float scale) {
  ImPlotStyle& style = ImPlot::GetStyle();
  style = ImPlotStyle();
  style.PlotPadding = ImVec2(8, 2) * scale;  // Room for the label of a tick at the very end.
  style.PlotMinSize = {0, 0};
  style.PlotBorderSize = 0;
  style.LabelPadding = ImVec2(5, 3) * scale;
  style.MajorTickLen = style.MinorTickLen = {0, 0};
  style.LineWeight = 2 * scale;
  style.Colors[ImPlotCol_FrameBg] = colours::rgb(0, 0);
  style.Colors[ImPlotCol_PlotBg] = colours::canvas;
  style.Colors[ImPlotCol_AxisText] = colours::dim;
  style.Colors[ImPlotCol_AxisGrid] = colours::line;
}

}  // namespace

void colours::set(Theme theme) {
  const auto dark_or_light = [&](unsigned dark, unsigned light) {
    return rgb(theme == Theme::dark ? dark : light);
  };
  canvas = dark_or_light(0x101317, 0xffffff);
  panel = dark_or_light(0x1a1e25, 0xf3f5f8);
  popup = dark_or_light(0x21262f, 0xfbfcfd);
  control = dark_or_light(0x282e38, 0xdfe4eb);
  hovered = dark_or_light(0x353d4a, 0xcdd4de);
  line = dark_or_light(0x313843, 0xd0d6df);
  selected = dark_or_light(0x245a85, 0xaed3f5);
  text = dark_or_light(0xe9edf2, 0x14181e);
  dim = dark_or_light(0xa0aab8, 0x4d5766);
  slate = dark_or_light(0x76839a, 0x828d9e);
  accent = dark_or_light(0x5cb3f2, 0x0b66c2);
  warm = dark_or_light(0xe9b455, 0x996000);
  plum = dark_or_light(0xe0709a, 0x5e1650);
  measured = accent;
  predicted = plum;
  simulated = dark_or_light(0xb7a4ff, 0x5b3fd0);
  recorded = dark_or_light(0x7fd6dc, 0x00707a);
  good = dark_or_light(0x5fd0a0, 0x0b7a58);
  bad = dark_or_light(0xff7a66, 0xc22e1c);
}

float choose_scale(ImVec2 window_size, float monitor_scale) {
  const ImVec2 ratios = window_size / smallest_layout;
  const float fitting = std::min(ratios.x, ratios.y);
  const float scale = std::min(std::max(monitor_scale, fitting / 1.2F), fitting);
  // In steps, so that resizing does not bake a font for every width.
  return std::max(std::floor(scale * 8 + 0.01F) / 8, 0.625F);
}

float choose_largest_scale(ImVec2 window_size) {
  const ImVec2 ratios = window_size / ImVec2(1120, 630);
  return std::max(std::floor(std::min(ratios.x, ratios.y) * 16) / 16, 0.625F);
}

void apply_theme(Theme theme, float scale) {
  colours::set(theme);
  ImGuiStyle style;  // From scratch, because ScaleAllSizes compounds.
  paint(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {9, 4};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.CellPadding = {6, 2};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 4;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 10;
  style.DisabledAlpha = 0.5F;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = FontScope::body;
  style.FontScaleDpi = scale;
  ImGui::GetStyle() = style;
  style_plots(scale);
}

FontScope::FontScope(float size, Weight weight) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(weight)], size);
}

}  // namespace warplens::gui
