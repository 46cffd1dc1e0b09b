#pragma once

namespace warplens::gui {

/// Into the current ImGui context, in the order of FontScope::Weight. Mathematical signs and
/// Chinese, Japanese and Korean letters come from the system's fonts, where it has any.
void load_fonts();

}  // namespace warplens::gui
