// Colours, fonts and scale.
#pragma once

#include <imgui.h>

#include "core/catalogue.hpp"

namespace warplens::gui {

namespace colours {

constexpr ImVec4 rgb(unsigned hex, float alpha = 1) {
  return {static_cast<float>(hex >> 16U) / 255, static_cast<float>(hex >> 8U & 255U) / 255,
          static_cast<float>(hex & 255U) / 255, alpha};
}

inline constexpr ImVec4 canvas = rgb(0x101317);
inline constexpr ImVec4 panel = rgb(0x1a1e25);
inline constexpr ImVec4 control = rgb(0x282e38);
inline constexpr ImVec4 hovered = rgb(0x353d4a);
inline constexpr ImVec4 line = rgb(0x313843);
inline constexpr ImVec4 text = rgb(0xe9edf2);
inline constexpr ImVec4 dim = rgb(0xa0aab8);
inline constexpr ImVec4 accent = rgb(0x5cb3f2);
inline constexpr ImVec4 selected = rgb(0x245a85);
inline constexpr ImVec4 good = rgb(0x5fd0a0);
inline constexpr ImVec4 bad = rgb(0xff7a66);
inline constexpr ImVec4 warm = rgb(0xe9b455);
inline constexpr ImVec4 violet = rgb(0xb69cf0);
inline constexpr ImVec4 slate = rgb(0x76839a);

constexpr ImVec4 of(Version::Kind kind) {
  if (kind == Version::Kind::cpu) return warm;
  return kind == Version::Kind::cuda ? accent : violet;
}

}  // namespace colours

/// The layout is designed for this size at a scale of 1.
inline constexpr ImVec2 smallest_layout{1280, 720};

/// Follows the monitor's density, grows with a large window so that it reads from the back of a
/// room, and never grows past what the layout fits in.
float choose_scale(ImVec2 window_size, float monitor_scale);

void load_fonts();
void apply_theme(float scale);

/// A length of the design, in the window's units.
inline float scaled(float length) { return length * ImGui::GetStyle().FontScaleDpi; }

/// Sets the font for a scope. Sizes are those of the design.
class FontScope {
 public:
  enum class Weight : uint8_t { regular, bold, fixed_width };
  static constexpr float body = 18;
  static constexpr float small = 16;
  static constexpr float code = 15;

  explicit FontScope(float size, Weight weight = Weight::regular);
  FontScope(const FontScope&) = delete;
  FontScope& operator=(const FontScope&) = delete;
  ~FontScope() { ImGui::PopFont(); }
};

}  // namespace warplens::gui
