// Plays a lesson in a window that is never shown, and notes what a class would see.
#pragma once

#include "gui/pages/shown_source.hpp"
#include "gui/state/step_text.hpp"

namespace warplens::gui {

struct PlayedScreen {
  StepText text;
  Image view = {};                        ///< Empty for text alone, and for source code.
  std::string description = {};           ///< Of that view.
  std::vector<ShownSource> sources = {};  ///< The code on screen.
  std::vector<Phrase> times = {};         ///< Over those, where two stand side by side.
  std::string find = {};
  std::optional<ShownSource> whole_file = {};  ///< Of the version that runs, if it has kernels.
  std::vector<std::string> problems = {};      ///< What the lecturer should correct.
  std::set<std::string> missing_glyphs = {};   ///< The window cannot draw these.
  bool overflows = false;                      ///< Its text has to be scrolled.
  bool has_small_print = false;                ///< Its view cannot be read at the width of a phone.
};

struct PlayedStep {
  PlayedScreen first;
  std::optional<PlayedScreen> answer = {};
};

struct PlayOptions {
  std::optional<Device> device;
  Size window_size;
  std::function<void(size_t step)> on_step = {};
};

/// Throws Error if there is no OpenGL to draw with.
std::vector<PlayedStep> play_lesson(const Lesson& lesson, const PlayOptions& options);

}  // namespace warplens::gui
