// Whether the student's file gives the right picture, and meets the target.
#include <algorithm>

#include "engine/resolve.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_judgement(const Judgement& judgement) {
  if (!judgement.fault.empty()) {
    wrapped_text("× The result is not right yet.", colours::bad);
    const FontScope font(FontScope::small);
    wrapped_text(judgement.fault + '.', colours::text);
    mark("exercise/wrong");
    return;
  }
  if (judgement.passes()) {
    wrapped_text("✓ Solved. The result is right, with " + judgement.reached + '.', colours::good);
    mark("exercise/solved");
    return;
  }
  wrapped_text("✓ The result is right.", colours::good);
  wrapped_text("× So far: " + judgement.reached + '.', colours::bad);
  mark("exercise/short");
}

}  // namespace

void draw_exercise(Classroom& classroom, AsyncQueries& queries) {
  const std::optional<Exercise>& exercise = classroom.step().exercise;
  const SourceFile* file = classroom.exercise_file();
  if (!exercise) return;
  ImGui::Separator();
  heading("YOUR FILE");
  {
    const HeadingButtons buttons({"Start again"});
    if (button("Start again", "exercise/restart",
               "Put the first text back. Yours is kept in a file beside it."))
      classroom.restart_exercise();
  }
  wrapped_text("Target: " + exercise->describe_target() + '.', colours::text);
  if (file == nullptr && !classroom.awaits_exercise()) {
    wrapped_text("Its file could not be opened.", colours::bad);
    mark("problem");
    return;
  }
  if (file != nullptr && !file->is_building() &&
      std::ranges::any_of(file->diagnostics(), &Diagnostic::is_error)) {
    wrapped_text("× The file does not build.", colours::bad);
    mark("exercise/wrong");
    return;
  }
  Answer<Judgement> answer;
  if (file != nullptr && !file->is_building())
    answer = queries.ask(judge_attempt, *exercise, resolve({file->name()}, Device::simulator()));
  if (answer.value) {
    draw_judgement(*answer.value);
    if (file->is_edited()) wrapped_text("Press Ctrl+S to check your changes.", colours::warm);
  } else if (answer.problem.empty()) {
    text("Checking…", colours::dim);
    mark("figure/waiting");
  } else {
    wrapped_text("It cannot be checked: " + answer.problem + '.', colours::bad);
    mark("problem");
  }
}

}  // namespace warplens::gui
