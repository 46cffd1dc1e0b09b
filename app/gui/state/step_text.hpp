// All that a lesson says at this moment, with its figures filled in.
#pragma once

#include "gui/state/classroom.hpp"

namespace warplens::gui {

struct StepText {
  std::string title;
  Device device = {};  ///< That it was composed for.
  LessonText headline = {};
  LessonText text = {};  ///< Empty once the answer is shown.
  LessonText question = {};
  std::vector<std::string> choices = {};
  std::optional<size_t> right = {};
  LessonText answer = {};
  LessonText notes = {};

  std::set<Origin> origins = {};  ///< Of all but the notes.
  bool is_waiting = false;
  bool tells_of_problem = false;        ///< It has the figure {problem}.
  std::set<std::string> failures = {};  ///< Why figures are not available.
};

/// Call it in every frame, or figures that are being worked out are given up.
StepText compose_step(Classroom& classroom, const FigureSources& sources);

/// Of a screen that has not run: its figures are unknown, and each alternative names its choice.
LessonText preview_of(LessonText text, Device device);

/// "3.2 ms", "≈41 µs" or "1.1 ms (recorded)".
std::string figure_as_text(const Phrase& figure);
/// Empty for one that has no value, or no origin.
std::optional<Origin::Kind> origin_of(const FigureValue& value);

/// A sentence for each kind of origin: "Measured on NVIDIA H100, at 600×400."
std::map<Origin::Kind, std::string> describe_origins(const std::set<Origin>& origins);

}  // namespace warplens::gui
