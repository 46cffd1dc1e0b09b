// Colours, fonts and scale.
#pragma once

#include <imgui.h>

#include "classroom/settings.hpp"
#include "core/catalogue.hpp"

namespace warplens::gui {

namespace colours {

constexpr ImVec4 rgb(unsigned hex, float alpha = 1) {
  return {static_cast<float>(hex >> 16U) / 255, static_cast<float>(hex >> 8U & 255U) / 255,
          static_cast<float>(hex & 255U) / 255, alpha};
}

/// For marks on a picture, whatever the theme.
inline constexpr ImVec4 white = rgb(0xffffff);
inline constexpr ImVec4 black = rgb(0x101317);

// The theme's, which apply_theme sets. Charts use accent, warm and plum, which stay apart for
// people who lack any one kind of cone.
inline ImVec4 canvas, panel, popup, control, hovered, line, selected;
inline ImVec4 text, dim, slate;
inline ImVec4 accent, warm, plum, good, bad;
// Where a number is from. Text in `warm` is a warning.
inline ImVec4 measured, predicted, simulated, recorded;

inline ImVec4 of(Version::Kind kind) {
  if (kind == Version::Kind::cpu) return warm;
  return kind == Version::Kind::cuda ? accent : plum;
}

constexpr ImVec4 faded(ImVec4 colour, float alpha) { return {colour.x, colour.y, colour.z, alpha}; }

void set(Theme theme);

}  // namespace colours

/// The layout is designed for this size at a scale of 1.
inline constexpr ImVec2 smallest_layout{1280, 720};

/// Follows the monitor's density, grows with a large window so that it reads from the back of a
/// room, and never grows past what the layout fits in.
float choose_scale(ImVec2 window_size, float monitor_scale);

/// For presenting: as large as it can be once the toolbar is gone.
float choose_largest_scale(ImVec2 window_size);

void apply_theme(Theme theme, float scale);

/// A length of the design, in the window's units.
inline float scaled(float length) { return length * ImGui::GetStyle().FontScaleDpi; }

/// Sets the font for a scope. Sizes are those of the design.
class FontScope {
 public:
  enum class Weight : uint8_t { regular, bold, fixed_width, italic };
  static constexpr float body = 18;
  static constexpr float small = 16;
  static constexpr float code = 16;

  explicit FontScope(float size, Weight weight = Weight::regular);
  FontScope(const FontScope&) = delete;
  FontScope& operator=(const FontScope&) = delete;
  ~FontScope() { ImGui::PopFont(); }
};

}  // namespace warplens::gui
