#include "gui/pages/output_panel.hpp"

#include <imgui_stdlib.h>

#include <format>

#include "gui/pages/pages.hpp"

namespace warplens::gui {
namespace {

constexpr std::array output_tabs{
    PageName{"output", "Output", "What the program prints on the simulator"},
    PageName{"input", "Input", "The text that the program reads from its standard input"},
    PageName{"gpu", "GPU's output", "What the program prints on the GPU"},
};

std::pair<std::string, ImVec4> describe_ending(const BackgroundRun& run) {
  using State = BackgroundRun::State;
  const std::optional<ExitStatus>& exit = run.report().exit;
  switch (run.state()) {
    case State::none: return {"", colours::dim};
    case State::running: return {"The program is running…", colours::accent};
    case State::stopped: return {"The program was stopped.", colours::warm};
    case State::flooded:
      return {std::format("The program printed over {} MB, so it was stopped and the rest is lost.",
                          BackgroundRun::most_output / 1'000'000),
              colours::bad};
    case State::failed: return {"The program was not run: " + run.problem() + '.', colours::bad};
    case State::ended: break;
  }
  if (!exit) return {"The program was stopped at its deadline.", colours::bad};
  return {"The program " + exit->describe() + '.', exit->succeeded() ? colours::dim : colours::bad};
}

void draw_printed(const char* id, const BackgroundRun& run) {
  const OutputText& output = run.output();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::canvas);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImGui::GetStyle().FramePadding);
  ImGui::BeginChild(id, {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding,
                    ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  {
    const FontScope font(FontScope::code, FontScope::Weight::fixed_width);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(output.line_count()), ImGui::GetTextLineHeight());
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) text(output.line(i));
    }
    ImGui::PopStyleVar();
  }
  {
    const FontScope font(FontScope::small);
    const auto [ending, colour] = describe_ending(run);
    wrapped_text(ending, colour);
  }
  // It follows the end, unless the user has scrolled away from there.
  if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - 1) ImGui::SetScrollHereY(1);
  ImGui::EndChild();
  mark("output");
}

}  // namespace

void OutputPanel::draw(const BackgroundRun& simulation, const BackgroundRun& gpu_run,
                       std::string& input) {
  const auto has_started = [](bool& was_running, const BackgroundRun& run) {
    return !std::exchange(was_running, run.is_running()) && run.is_running();
  };
  const bool has_gpu_run = gpu_run.state() != BackgroundRun::State::none;
  if (has_started(gpu_was_running_, gpu_run)) tab_ = Tab::gpu;
  if (has_started(simulation_was_running_, simulation) || (tab_ == Tab::gpu && !has_gpu_run))
    tab_ = Tab::output;
  draw_tabs("streams", std::span(output_tabs).first(has_gpu_run ? 3 : 2), tab_);

  if (tab_ == Tab::input) {
    draw_origin("The program reads this text in its next run.", colours::dim);
    const FontScope font(FontScope::code, FontScope::Weight::fixed_width);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, colours::canvas);
    ImGui::InputTextMultiline("##input", &input, {-FLT_MIN, -FLT_MIN},
                              ImGuiInputTextFlags_AllowTabInput);
    ImGui::PopStyleColor();
    mark("program/input");
    return;
  }
  const BackgroundRun& run = tab_ == Tab::gpu ? gpu_run : simulation;
  ImGui::SameLine(0, scaled(12));
  if (button("Copy", "output/copy", "Copy all of this output", run.output().line_count() > 0))
    ImGui::SetClipboardText(run.output().all().c_str());
  if (tab_ == Tab::output)
    draw_origin("Times from CUDA events are predictions.", colours::predicted);
  draw_printed(tab_ == Tab::gpu ? "on the gpu" : "simulated", run);
}

}  // namespace warplens::gui
