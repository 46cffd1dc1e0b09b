// The small pieces that the panels share. Text given to these is shown as it is: `%` and `##`
// mean nothing in it.
#pragma once

#include <imgui.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gui/widgets/keys.hpp"
#include "gui/widgets/theme.hpp"

namespace warplens::gui {

struct Rectangle {
  ImVec2 min;
  ImVec2 max;
};

/// Where each named control was drawn in this frame, so that it can be found from outside.
std::map<std::string, Rectangle, std::less<>>& landmarks();

/// While a lesson is presented, the views leave out their tabs, switches and lesser figures.
bool& are_details_hidden();

/// Gives the last item its name among the landmarks.
void mark(const std::string& name);
/// The same for a control, which has a tooltip too.
void explain(const std::string& name, std::string_view tooltip);

void text(std::string_view words, ImVec4 colour = colours::text);
void wrapped_text(std::string_view words, ImVec4 colour = colours::dim);
/// Cut short with an ellipsis to fit a width.
std::string shortened(std::string words, float width);
float width_of(std::string_view words);
/// At a point of the screen, outside the layout. `alignment` runs from 0 to 1 on each axis.
void text_at(ImVec2 point, ImVec2 alignment, std::string_view words, ImVec4 colour = colours::text);
/// The same on a plate, for use over a picture.
void label_at(ImVec2 point, ImVec2 alignment, std::string_view words,
              ImVec4 colour = colours::text);

/// Stripes in an outline, so that a prediction never looks like a measurement.
void draw_predicted_bar(ImVec2 min, ImVec2 max, ImVec4 colour);

/// Names and values, in so many columns of each.
void draw_facts(const std::vector<std::pair<std::string, std::string>>& facts, int across);

/// A section's title in a panel.
void heading(std::string_view title);

bool button(const char* label, const std::string& name, std::string_view tooltip,
            bool is_enabled = true);
/// In a row.
float width_of_buttons(std::initializer_list<const char*> labels);
/// For its scope, buttons are small and stand at the right of the heading that was just drawn.
class HeadingButtons {
 public:
  explicit HeadingButtons(std::initializer_list<const char*> labels);
  HeadingButtons(const HeadingButtons&) = delete;
  HeadingButtons& operator=(const HeadingButtons&) = delete;
  ~HeadingButtons() { ImGui::PopStyleVar(2); }

 private:
  FontScope font_{FontScope::small};
};

/// The width of each of so many buttons that fill a row.
float segment_width(int across);
/// A button that stays lit while `on`.
bool toggle_button(const char* label, bool on, float width = 0);
/// A selectable row of a list.
bool row(const char* id, std::string_view words, bool selected, ImGuiSelectableFlags flags = 0);

/// A drop-down list. Returns the name that was picked in this frame.
std::optional<std::string> pick(const std::string& id, const std::string& current,
                                const std::vector<std::string>& names, std::string_view tooltip);

/// A number from `least` to `most`, which can be typed or stepped through. Returns whether it
/// changed.
bool choose_number(const char* id, int& number, int least, int most, std::string_view tooltip);

/// Makes the last item a link, and returns whether it was clicked.
bool is_clicked_link();

/// Begins a line with a label, and leaves the rest of the width to the next control.
void field_label(std::string_view label);

/// The next item goes on this line, `width` from its right end.
void same_line_from_right(float width);

/// Begins a dialog in the middle of the window. If it returns true, end it with EndPopup.
bool begin_dialog(const char* title, ImVec2 design_size);

void end_dialog_with_close_button(const std::string& name);

/// Begins a small window over the panels, as large as what it holds. End it with End.
void begin_overlay(const char* name, ImVec2 point, ImVec2 alignment, ImGuiWindowFlags flags = 0);

/// "1 thread", "32 threads".
std::string counted(uint64_t count, std::string_view noun);

/// To three figures: "1.05M".
std::string format_count(uint64_t count);

/// A power of ten of microseconds, as "10 ms".
std::string format_round_time(double microseconds);

}  // namespace warplens::gui
