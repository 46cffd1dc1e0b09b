// The state of the file and its run on the left, and on the right where it runs.
#include <format>

#include "engine/gpus.hpp"
#include "gui/pages/pages.hpp"
#include "gui/pages/program_panels.hpp"

namespace warplens::gui {
namespace {

std::string describe_work_done(const ProgramReport& report) {
  return std::format("{} {} and {} {}", report.launch_count,
                     report.launch_count == 1 ? "launch" : "launches", report.copy_count,
                     report.copy_count == 1 ? "copy or fill" : "copies or fills");
}

void draw_run_progress(const BackgroundRun& run) {
  const ProgramReport& report = run.report();
  text(std::format("Simulating for {:.0f} s: {} so far", run.time_since_start().count(),
                   describe_work_done(report)),
       colours::accent);
  if (!report.running) return;
  ImGui::SameLine(0, scaled(24));
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
  ImGui::ProgressBar(static_cast<float>(report.running->share), {scaled(120), ImGui::GetFontSize()},
                     "");
  ImGui::PopStyleVar();
  mark("progress");
  ImGui::SameLine();
  text(std::format("{:.0f}% of launch {}, {}", 100 * report.running->share,
                   report.running->launch + 1, shortened(report.running->kernel, scaled(220))));
}

void draw_run_summary(const BackgroundRun& run) {
  const ProgramReport& report = run.report();
  text(describe_work_done(report), colours::dim);
  ImGui::SameLine(0, scaled(24));
  if (!report.findings.empty()) {
    text(counted(report.findings.size(), "finding"), colours::bad);
  } else if (run.state() == BackgroundRun::State::ended) {
    text("The checks found nothing", colours::good);
  } else {
    text("The checks found nothing in the part that ran", colours::warm);
  }
}

}  // namespace

void draw_program_status(const ProgramSession& session) {
  const FontScope font(FontScope::small);
  text(shortened(session.file.name(), scaled(240)), colours::dim);
  explain("program/file", session.file.path().string());
  if (session.file.is_edited()) {
    ImGui::SameLine(0, scaled(24));
    text("Not saved", colours::warm);
  }
  ImGui::SameLine(0, scaled(24));
  if (session.file.is_building()) {
    text("Building…", colours::accent);
  } else if (session.does_not_build()) {
    text("Does not build", colours::bad);
  } else if (session.simulation().is_running()) {
    draw_run_progress(session.simulation());
  } else if (session.simulation().state() != BackgroundRun::State::failed) {
    draw_run_summary(session.simulation());
  } else {
    text("Could not be run", colours::bad);
  }
  draw_origin("Simulated on the " + device_name(Device::cpu()), colours::simulated);
}

}  // namespace warplens::gui
