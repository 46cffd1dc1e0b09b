// The panels that keep no state of their own, a file each. Each fills the current ImGui window, and
// is given only what it shows or changes.
#pragma once

#include "gui/display/display.hpp"
#include "gui/state/classroom.hpp"
#include "gui/state/descriptions.hpp"

namespace warplens::gui {

class Dialogs;

// The toolbar, from left to right.
void draw_file_buttons(Dialogs& dialogs, Classroom& classroom, const RecentFiles& recent,
                       bool has_result);
enum class UndoCommand : uint8_t { none, undo, redo };
UndoCommand draw_undo_buttons(const UndoHistory& history);
void draw_file_stepper(PictureLoader& loader);
void draw_view_buttons(View& view, const Picture& picture);

// These keys work while their buttons are hidden.
void answer_file_keys(Dialogs& dialogs, PictureLoader& loader, const Navigation& navigation,
                      bool has_result);
UndoCommand answer_undo_keys(bool even_while_typing);
void answer_view_keys(View& view);
void answer_version_keys(Chain& chain, Notice& notice);

/// Lessons, presenting, the theme and the list of keys, at the right end of the current line. While
/// details are hidden, only their keys and dialogs remain.
void draw_window_buttons(Appearance& appearance, const Notice& notice, Dialogs& dialogs,
                         Classroom& classroom);
/// Only presenting and the theme.
void draw_appearance_buttons(Appearance& appearance, const Notice& notice);
void draw_lesson_list(Dialogs& dialogs, Classroom& classroom);
void draw_key_list();
enum class RecoveryAnswer : uint8_t { none, restore, postpone, discard };
/// Draws nothing for null.
RecoveryAnswer ask_about_recovery(const RecoveredText* recovered);
void draw_recovery_dialog(SourceFiles& files);
void draw_consent_dialog(Classroom& classroom);

// The left side.
/// Draws nothing unless the open file has several layers.
void draw_layer_list(const ImageInfo& info, PictureLoader& loader);
void draw_chain(Chain& chain, const Runs& runs);
void draw_parameters(Chain& chain, Dialogs& dialogs, Playback& playback);
void draw_work_size(const Document& document, PictureLoader& loader);
void draw_versions(Chain& chain, Notice& notice, Dialogs& dialogs);
void draw_exercise(Classroom& classroom, AsyncQueries& queries);
/// In place of the controls, at the first start.
void draw_welcome(Appearance& appearance, Chain& chain, PictureLoader& loader, Dialogs& dialogs,
                  Classroom& classroom);

/// The tabs under the picture, and the switches that say how times are taken.
/// `draw_video` fills the tab of that name.
void draw_bottom_panel(Chain& chain, Runs& runs, WindowState& window, const Screen& screen,
                       const std::function<void()>& draw_video);
/// The buttons that open the moving sample and the camera. Returns whether one was pressed.
bool draw_video_sources(PictureLoader& loader);
void draw_video_panel(const Picture& picture, VideoPlayer& player, PictureLoader& loader);
/// Each stage of a frame, against the time that a frame may take.
void draw_frame_budget(const FrameStatistics::Figures& figures,
                       const VideoPlayer::Setting& setting);
void draw_stream_timeline(const FrameStatistics::Figures& figures,
                          const VideoPlayer::Setting& setting);
/// A click on a stage selects its step, and goes to what it produced.
void draw_timing(const Runs& runs, Chain& chain, Navigation& navigation, HiddenAnswers hidden);
/// For a presentation, in place of the tabs: one time, where it is from, and the verdict.
void draw_large_time(const Runs& runs, Navigation& navigation);
void draw_stage_bars(const Runs& runs, Chain& chain, Navigation& navigation);
void draw_trace(const Runs& runs);
void draw_simulated(const Runs& runs, Chain& chain, Navigation& navigation, HiddenAnswers hidden);
/// The big figure of a simulated run, beside the CPU's time.
void draw_predicted_time(const Runs& runs);
/// What limits the selected step. Beside a measurement it also gives the predicted time.
void draw_limit(const Runs& runs, HiddenAnswers hidden);
void draw_card_choice(std::string& choice, Device device);
void draw_comparison(const Runs& runs);
void draw_devices(Chain& chain, Runs& runs, WindowState& window, const Screen& screen);

/// `title` and `origin` are for its export.
void draw_plot(const Plot& plot, const std::string& title, const std::string& origin);
// A line each.
void draw_verdict(const Runs& runs, Navigation& navigation);
void draw_findings(const std::vector<sim::Finding>& findings, Navigation& navigation);
/// Draws nothing unless the selected step was simulated, and printed.
void draw_printed_count(const Runs& runs, Navigation& navigation);
void draw_launches(const StepReport& report);

/// A button over the picture, if a kernel's fault ended the run.
void draw_way_to_debugger(const Runs& runs, Navigation& navigation, ImVec2 top);

void draw_status_bar(const Document& document, const Runs& runs, const WindowState& window,
                     const Display& display, bool is_loading, const std::string& pixel_readout);

/// What the filter says of its result, and a sample that suits it if the picture does not.
void draw_remarks(const Picture& picture, const Runs& runs, PictureLoader& loader, ImVec2 foot,
                  float width);

/// The notice or else the problem, over the panels and above `foot`.
void draw_message(Notice& notice, const std::string& problem, ImVec2 foot, float width);

}  // namespace warplens::gui
