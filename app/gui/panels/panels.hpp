// The panels that keep no state of their own, a file each. Each fills the current ImGui window.
#pragma once

#include "gui/state/playground.hpp"

namespace warplens::gui {

class FileDialog;
class Gallery;

/// These two also answer their own keys.
void draw_toolbar(Playground& playground, FileDialog& dialog, Gallery& gallery);
void draw_controls(Playground& playground, FileDialog& dialog);

void draw_plot(const Plot& plot);
void draw_timing(Playground& playground);
void draw_simulated(const Playground& playground, const StepReport& report,
                    const Simulated& simulated);
/// A line each, for either of those two.
void draw_verdict(const Verdict& verdict);
void draw_launches(const StepReport& report);
void draw_comparison(Playground& playground);
void draw_devices(Playground& playground);
void draw_status_bar(Playground& playground, const std::string& pixel_readout);

}  // namespace warplens::gui
