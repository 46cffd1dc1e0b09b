// The panels that keep no state of their own, a file each. Each fills the current ImGui window.
#pragma once

#include "gui/desk.hpp"
#include "gui/state/descriptions.hpp"
#include "gui/state/inquirer.hpp"

namespace warplens::gui {

void draw_toolbar(const Desk& desk);
/// The toolbar's and the versions', which work while those are hidden.
void answer_toolbar_keys(const Desk& desk);
void answer_version_keys(Playground& playground);
/// Lessons, presenting, the theme and the list of keys, at the right end of the current line.
void draw_window_buttons(const Desk& desk);
void draw_lesson_list(const Desk& desk);
void draw_key_list();

void draw_controls(const Desk& desk);
/// Draws nothing unless the open file has several layers.
void draw_layer_list(Documents& documents);
void draw_chain(Playground& playground);
/// The open lesson, or the controls in its place.
void draw_lesson(const Desk& desk, Inquirer& inquirer);

/// The tabs under the picture, and the switches that say how times are taken.
void draw_bottom_panel(Playground& playground);
/// `title` and `origin` are for its export.
void draw_plot(const Plot& plot, const std::string& title, const std::string& origin);
void draw_timing(Playground& playground);
void draw_stage_bars(Playground& playground);
void draw_trace(const Playground& playground);
void draw_simulated(const Playground& playground);
/// A line each.
void draw_verdict(const Playground& playground);
void draw_launches(const StepReport& report);
void draw_comparison(Playground& playground);
void draw_devices(Playground& playground);
/// Names and values, in so many columns of each.
void draw_facts(const std::vector<std::pair<std::string, std::string>>& facts, int across);
void draw_status_bar(Playground& playground, const std::string& pixel_readout);
/// What the filter says of its result, and a sample that suits it if the picture does not.
void draw_remarks(Playground& playground, ImVec2 foot, float width);
/// The notice, or why there is no result, over the panels and above `foot`.
void draw_message(Playground& playground, ImVec2 foot, float width);

}  // namespace warplens::gui
