// The views that explain a run. Each fills the current ImGui window.
#pragma once

#include "classroom/figure.hpp"
#include "gui/state/async_queries.hpp"
#include "gui/state/runs.hpp"
#include "gui/widgets/tabs.hpp"

namespace warplens::gui {

/// A view reads the document and its runs, and changes only which part of itself is shown.
struct PageContext {
  const Document* document = nullptr;
  const Runs* runs = nullptr;
  Navigation* navigation = nullptr;
  AsyncQueries* queries = nullptr;
  HiddenAnswers hidden_answers = HiddenAnswers::none;
  Subject subject = {};
  const WindowState* window = nullptr;
};

/// In the middle of the room that is left.
void draw_in_the_middle(const std::string& words, ImVec4 colour);
void draw_waiting(const std::string& problem, double progress);

/// Draws the progress or the problem of one that has no value.
template <class T>
bool is_ready(const Answer<T>& answer) {
  if (!answer.value) draw_waiting(answer.problem, answer.progress);
  return answer.value != nullptr;
}

/// Says so, if the subject has no kernels that the simulator can look into.
bool can_be_simulated(const Subject& subject);

/// "Simulated at 600×400", with why that is not the picture's size.
std::string describe_simulation(const StepReport& report, const Picture& picture);

ImVec4 colour_of(Origin::Kind kind);

/// On the current line, at its right end.
void draw_origin(const std::string& words, ImVec4 colour);

}  // namespace warplens::gui
