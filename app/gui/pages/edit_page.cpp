#include "gui/pages/edit_page.hpp"

#include <algorithm>
#include <format>

#include "gui/pages/pages.hpp"
#include "gui/widgets/widgets.hpp"
#include "simulator/wording.hpp"

namespace warplens::gui {
namespace {

/// The step of the scene that this file makes; null if it is not in it.
const Step* step_of(const SourceFile& file, const std::vector<Step>& steps) {
  const auto found = std::ranges::find_if(steps, [&](const Step& step) {
    return find_version(step.operation, step.version).is_from_file(file.name());
  });
  return found == steps.end() ? nullptr : &*found;
}

/// The compiler's, and the simulator's of a run of this very text.
std::vector<Diagnostic> marks_for(const SourceFile& file, const Chain& chain, const Runs& runs) {
  std::vector<Diagnostic> marks =
      file.is_building() ? std::vector<Diagnostic>() : file.diagnostics();
  const std::vector<Step> steps = chain.steps();
  const Step* step = step_of(file, steps);
  if (step == nullptr || runs.is_stale(*step) || !runs.is_current()) return marks;
  const std::string& compiled = find_version(step->operation, step->version).file;
  for (const sim::Finding& finding : runs.findings()) {
    marks.push_back({sim::short_path(finding.file) == compiled ? finding.line : 0, true,
                     std::format("{}; block {}, thread {}", finding.message,
                                 sim::describe(finding.block), sim::describe(finding.thread))});
  }
  return marks;
}

std::pair<std::string, ImVec4> describe_state(const SourceFile& file) {
  if (file.is_edited()) return {"Not saved", colours::warm};
  if (file.is_building()) return {"Building…", colours::accent};
  if (std::ranges::any_of(file.diagnostics(), &Diagnostic::is_error))
    return {"Does not build", colours::bad};
  return {std::format("Built in {:.1f} s", file.build_seconds()), colours::dim};
}

void draw_resources(const StepReport& report) {
  for (const KernelLaunch& launch : report.launches) {
    wrapped_text(std::format("{}: {} registers, {} bytes of shared memory, {:.0f}% occupancy",
                             launch.kernel, launch.registers, launch.shared_bytes,
                             100 * launch.occupancy.share()));
  }
}

void draw_run_of(const SourceFile& file, Navigation& navigation, const Chain& chain,
                 const Runs& runs) {
  const std::vector<Step> steps = chain.steps();
  const Step* step = step_of(file, steps);
  if (step == nullptr) return;
  if (!runs.is_current()) {
    text("Running…", colours::accent);
    return;
  }
  const bool is_stale = runs.is_stale(*step);
  if (is_stale) {
    text("This result is from an earlier version of the file.", colours::warm);
    mark("stale");
  }
  ImGui::BeginDisabled(is_stale);
  if (!runs.findings().empty()) draw_findings(runs.findings(), navigation);
  if (!runs.run_problem().empty()) {
    wrapped_text(runs.run_problem(), colours::bad);
    mark("problem");
  } else {
    const auto index = static_cast<size_t>(step - steps.data());
    const Verdict& verdict = runs.run().at(index).verdict;
    if (runs.is_simulated()) {
      draw_predicted_time(runs);
    } else {
      const FontScope font(30, FontScope::Weight::bold);
      text(format_time(runs.history().of_step(index).median()), colours::accent);
    }
    const StepReport& report = runs.run().at(index);
    const Size size =
        report.simulated ? report.simulated->downscaled_from.value_or(report.size) : report.size;
    draw_origin(std::format("For this picture, {}×{}", size.width, size.height), colours::dim);
    if (const std::string change = runs.describe_build_change(); !change.empty()) {
      const FontScope font(FontScope::small);
      wrapped_text(change, colours::accent);
      mark("build change");
    }
    draw_limit(runs, HiddenAnswers::none);
    if (verdict.state != Verdict::State::no_reference) draw_verdict(runs, navigation);
    draw_printed_count(runs, navigation);
    if (verdict.state == Verdict::State::differs) wrapped_text(verdict.detail, colours::text);
    draw_resources(report);
  }
  if (!runs.run_warning().empty()) wrapped_text(runs.run_warning(), colours::warm);
  ImGui::EndDisabled();
}

}  // namespace

void EditPage::draw_editor(SourceFiles& files, Navigation& navigation, const Chain& chain,
                           const Runs& runs) {
  draw_tabs("source", source_tabs, navigation.source_tab);
  SourceFile* file = files.current();
  if (file == nullptr) {
    draw_in_the_middle("Press New filter or Edit a copy, or open a .cu file of your own.",
                       colours::dim);
    return;
  }
  ImGui::SameLine(0, scaled(16));
  if (button("Save and run", "edit/save",
             "Save the file, build it and run it (Ctrl+S). A save in any other editor does the "
             "same.") ||
      chord_pressed(ImGuiMod_Ctrl | ImGuiKey_S)) {
    files.save();
  }
  ImGui::SameLine(0, scaled(16));
  const auto [state, colour] = describe_state(*file);
  text(state, colour);
  draw_origin(file->name(), colours::dim);
  explain("edit/file", file->path().string());

  const std::vector<Diagnostic> marks = marks_for(*file, chain, runs);
  const auto first_error = std::ranges::find_if(
      marks, [](const Diagnostic& each) { return each.is_error && each.line > 0; });
  if (marks != marks_ && first_error != marks.end() && !file->is_edited())
    editor_.scroll_to(first_error->line);
  marks_ = marks;
  editor_.draw(*file, marks_);
}

void EditPage::draw_outcome(const SourceFiles& files, Navigation& navigation, const Chain& chain,
                            const Runs& runs) {
  const SourceFile* file = files.current();
  if (file == nullptr) return;
  const bool failed =
      !file->is_building() && std::ranges::any_of(file->diagnostics(), &Diagnostic::is_error);
  if (failed) draw_diagnostics(marks_);
  draw_run_of(*file, navigation, chain, runs);
  if (!failed && runs.run_problem().empty()) draw_diagnostics(marks_);
}

void EditPage::draw_diagnostics(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& each : diagnostics) {
    wrapped_text((each.line > 0 ? std::format("Line {}: ", each.line) : "") + each.message,
                 each.is_error ? colours::bad : colours::warm);
    if (ImGui::IsItemClicked()) editor_.scroll_to(each.line);
    if (each.line > 0) explain(std::format("diagnostic/{}", each.line), "Click to go to this line");
  }
}

}  // namespace warplens::gui
