#pragma once

#include "gui/lessons/prose.hpp"
#include "gui/toolkit.hpp"

namespace warplens::gui {

/// For the lecturer's own screen: the step's notes, what comes next, and a clock. Every call leaves
/// its toolkit current, so the caller must return to its own.
class SpeakerWindow {
 public:
  /// It opens on another monitor than `main`, if there is one. Throws Error.
  explicit SpeakerWindow(const Window& main);
  SpeakerWindow(const SpeakerWindow&) = delete;
  SpeakerWindow& operator=(const SpeakerWindow&) = delete;
  ~SpeakerWindow() { toolkit_.make_current(); }  // For the pictures' textures.

  /// Returns whether it had input, which needs further frames.
  bool update(Classroom& classroom, const StepText& text, Appearance& appearance);
  void paint() const;

 private:
  void draw(Classroom& classroom, const StepText& text);

  Window window_;
  Toolkit toolkit_;
  LessonPictures pictures_;
};

}  // namespace warplens::gui
