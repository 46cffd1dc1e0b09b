#include "gui/pages/debugger/debugger_view.hpp"

#include <cmath>
#include <format>
#include <utility>

#include "gui/pages/debugger/finding_views.hpp"
#include "gui/pages/pages.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

using debugger::Direction;
using Tab = Navigation::DebugTab;

DebugTarget target_of(const debugger::ThreadChoice& thread) {
  return {.kind = DebugTarget::Kind::thread,
          .block = thread.block,
          .warp = thread.warp,
          .lane = thread.lane};
}

std::set<debugger::Breakpoint> lines_holding(const debugger::Session& session,
                                             const std::string& words) {
  std::set<debugger::Breakpoint> found;
  for (uint32_t file = 0; file < session.files.size(); ++file) {
    int number = 0;
    for (const std::string_view line : lines_of(session.files[file].text)) {
      ++number;
      if (line.find(words) != std::string_view::npos) found.emplace(file, number);
    }
  }
  return found;
}

void draw_lack_of_opening(const Answer<debugger::Opening>& answer, DebugTarget& target) {
  if (target.kind == DebugTarget::Kind::nothing) {
    if (button("Start", "debug/start", "Run the kernel on the simulator")) target = {};
    draw_in_the_middle("The run was cancelled.", colours::dim);
    return;
  }
  if (answer.problem.empty() && button("Cancel", "debug/cancel", "Stop the simulator"))
    target.kind = DebugTarget::Kind::nothing;
  draw_waiting(answer.problem, answer.progress);
}

}  // namespace

const sim::Finding* finding_for(const DebugTarget& target,
                                const std::vector<sim::Finding>& findings) {
  const sim::Finding* first = nullptr;
  for (const sim::Finding& finding : findings) {
    if (finding.kernel.empty()) continue;
    if (finding.kind == target.finding && finding.line == target.line) return &finding;
    if (first == nullptr) first = &finding;
  }
  return first;
}

void DebuggerView::show(const std::shared_ptr<const debugger::Session>& session,
                        const debugger::Cursor& cursor) {
  cursor_ = cursor;
  if (session == session_) return;
  shared_.reset();
  session_ = session;
  jumps_.clear();
  table_.forget_rows();
  source_.scroll_again();
  if (session_) shared_.emplace(*session_);
}

void DebuggerView::take_opening(const Inputs& inputs, Tab& tab) {
  const bool is_new = std::exchange(opening_, inputs.opening.value) != opening_;
  if (std::exchange(find_, inputs.find) == find_ && !is_new) return;
  if (!opening_) {
    show(nullptr, {});
    return;
  }
  show(opening_->session, opening_->cursor);
  if (opening_->race) tab = Tab::race;
  if (!find_.empty() && !opening_->finding)
    cursor_.step = run_to_breakpoint(session_->replay, cursor_, lines_holding(*session_, find_),
                                     Direction::forward);
}

void DebuggerView::jump_to(const std::optional<debugger::Cursor>& cursor) {
  if (!cursor) return;
  if (cursor->step != cursor_.step) jumps_.push_back(cursor_);
  cursor_ = *cursor;
}

void DebuggerView::draw_buttons() {
  const debugger::Replay& replay = session_->replay;
  const auto is_pressed = [](const char* label, const char* name, char key, const char* what) {
    const bool is_typed =
        character_typed(key) || character_typed(static_cast<char>(std::tolower(key)));
    if (are_details_hidden()) return is_typed;
    const bool is_clicked =
        button(label, std::format("debug/{}", name), std::format("{} ( {} )", what, key));
    ImGui::SameLine(0, scaled(2));
    return is_clicked || is_typed;
  };
  const auto to_breakpoint = [&](Direction direction) {
    return run_to_breakpoint(replay, cursor_, source_.breakpoints_in(*session_), direction);
  };
  debugger::StepIndex& step = cursor_.step;
  ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
  if (is_pressed("‹ Run", "run back", 'J', "Back to a breakpoint, or to the start"))
    step = to_breakpoint(Direction::backward);
  if (is_pressed("‹ Barrier", "barrier back", 'V', "Back to the barrier before"))
    step = run_to_barrier(replay, cursor_, Direction::backward);
  if (is_pressed("‹ Over", "over back", '<', "Back one line, over its calls"))
    step = step_over(replay, cursor_, Direction::backward);
  if (is_pressed("‹ Into", "into back", ',', "Back one step, into any call"))
    step = step_into(replay, cursor_, Direction::backward);
  if (!are_details_hidden()) ImGui::SameLine(0, scaled(10));
  if (is_pressed("Into ›", "into", '.', "One step on, into any call"))
    step = step_into(replay, cursor_, Direction::forward);
  if (is_pressed("Over ›", "over", '>', "Run the next line, with all of its calls"))
    step = step_over(replay, cursor_, Direction::forward);
  if (is_pressed("Out ›", "out", 'U', "Run until this function returns"))
    step = step_out(replay, cursor_);
  if (is_pressed("Barrier ›", "barrier", 'B', "Run until all the warps are at the next barrier"))
    step = run_to_barrier(replay, cursor_, Direction::forward);
  if (is_pressed("Run ›", "run", 'K',
                 "Run to a breakpoint, or to the end. A click on a line's number sets one"))
    step = to_breakpoint(Direction::forward);
  ImGui::PopItemFlag();
  if (are_details_hidden()) return;
  ImGui::SameLine(0, scaled(10));
  if ((button("Return", "debug/return", "Take back the last jump to a write (Backspace)",
              !jumps_.empty()) ||
       key_pressed(ImGuiKey_Backspace)) &&
      !jumps_.empty()) {
    cursor_ = jumps_.back();
    jumps_.pop_back();
  }
  if (!opening_->write || session_ != opening_->session) return;
  ImGui::SameLine(0, scaled(2));
  if (button("To the pixel's write", "debug/write", "Go to the step that wrote the chosen pixel"))
    jump_to(opening_->write);
}

void DebuggerView::draw_slider() {
  int step = static_cast<int>(cursor_.step);
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::SliderInt("##block step", &step, 0, static_cast<int>(session_->replay.last()), "",
                       ImGuiSliderFlags_NoInput))
    cursor_.step = step;
  text_at((ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2, {0.5F, 0.5F},
          std::format("Step {} of {}", cursor_.step + 1, session_->replay.last() + 1));
  explain("debug/slider",
          "Drag through the steps of all the block's warps. The marked line has just run.");
}

void DebuggerView::draw_thread_choice(const sim::Observations& run, DebugTarget& target) {
  if (session_) chosen_ = {session_->block, cursor_.warp, cursor_.lane};
  if (run.launches.empty()) return;
  bool is_other_block = false;
  const auto choose = [](const char* label, const char* id, auto& index, uint64_t count,
                         int first) {
    int number = static_cast<int>(index) + first;
    if (*label != '\0') {
      ImGui::AlignTextToFramePadding();
      text(label, colours::dim);
      ImGui::SameLine();
    }
    const bool has_changed = choose_number(id, number, first, static_cast<int>(count - 1) + first,
                                           std::format("From {} to {}", first, count - 1 + first));
    ImGui::SameLine();
    index = number - first;
    return has_changed;
  };
  chosen_.block.launch = std::min(chosen_.block.launch, run.launches.size() - 1);
  if (run.launches.size() > 1)
    is_other_block = choose("Launch", "debug/launch", chosen_.block.launch, run.launches.size(), 1);
  const sim::LaunchCounts& launch = run.launches[chosen_.block.launch];
  constexpr std::array ids{"debug/x", "debug/y", "debug/z"};
  for (size_t axis = 0; axis < ids.size(); ++axis) {
    unsigned& index = chosen_.block.block.at(axis);
    index = std::min(index, launch.grid.at(axis) - 1);
    if (axis == 0 || launch.grid.at(axis) > 1)
      is_other_block =
          choose(axis == 0 ? "Block" : "", ids.at(axis), index, launch.grid.at(axis), 0) ||
          is_other_block;
  }
  const bool is_other_warp =
      choose("Warp", "debug/warp", chosen_.warp,
             divide_up(static_cast<int>(sim::volume(launch.block)), sim::warp_size), 0);
  // A recording that is cut short favours the warp that it was made for.
  if (is_other_block || (is_other_warp && (!session_ || session_->replay.recording().is_cut))) {
    target = target_of(chosen_);
  } else if (is_other_warp) {
    const std::vector<debugger::StepIndex>& steps = session_->replay.steps_of(chosen_.warp);
    cursor_ = {steps.empty() ? cursor_.step : std::max(cursor_.step, steps[0]), chosen_.warp,
               chosen_.lane};
  }
}

void DebuggerView::draw_tabs(const Inputs& inputs, Tab& tab) const {
  const bool has_race = opening_ && opening_->race;
  if (tab == Tab::picture && !inputs.draw_picture) tab = Tab::shared;
  if (tab == Tab::race && opening_ && !has_race) tab = Tab::findings;
  if (are_details_hidden()) {
    gui::draw_tabs("debug", debug_tabs, tab);
    return;
  }
  for (size_t i = 0; i < debug_tabs.size(); ++i) {
    const FontScope font(FontScope::small);
    const auto own = static_cast<Tab>(i);
    if ((own == Tab::picture && !inputs.draw_picture) || (own == Tab::race && !has_race)) continue;
    std::string title = debug_tabs.at(i).title;
    if (own == Tab::findings && !inputs.run->findings.empty())
      title += std::format(" ({})", inputs.run->findings.size());
    if (toggle_button(title.c_str(), tab == own)) tab = own;
    explain(std::format("debug/{}", debug_tabs.at(i).word), debug_tabs.at(i).tooltip);
    ImGui::SameLine(0, scaled(2));
  }
  ImGui::NewLine();
}

void DebuggerView::draw_side(const Inputs& inputs, DebugTarget& target, Tab& tab) {
  draw_tabs(inputs, tab);
  ImGui::BeginChild("debug pane");
  if (tab == Tab::picture) inputs.draw_picture();
  if (tab == Tab::shared && shared_) jump_to(shared_->draw(cursor_, shows_numbers_));
  if (const sim::Finding* finding =
          tab == Tab::findings ? draw_finding_list(inputs.run->findings) : nullptr) {
    target = DebugTarget::of(*finding);
    // The same finding, chosen again, goes back to its step.
    opening_.reset();
    show(nullptr, {});
  }
  if (const auto side = tab == Tab::race && opening_ ? draw_race(*opening_) : std::nullopt;
      side && opening_->race)
    show(*side == 0 ? opening_->rival : opening_->session, opening_->race->at(*side).cursor);
  if (const auto thread = tab == Tab::printed ? printed_.draw(inputs.run) : std::nullopt)
    target = target_of(*thread);
  ImGui::EndChild();
}

void DebuggerView::draw_controls(const Inputs& inputs, DebugTarget& target) {
  const FontScope font(FontScope::small);
  if (session_) draw_buttons();
  if (are_details_hidden()) return;
  if (!session_) ImGui::Dummy({1, ImGui::GetFrameHeight()});
  if (inputs.run) draw_thread_choice(*inputs.run, target);
  if (!session_) {
    ImGui::NewLine();
    return;
  }
  draw_slider();
  const std::string ending = session_->describe_ending();
  if (const std::string& words = opening_->note.empty() ? ending : opening_->note; !words.empty()) {
    wrapped_text(words, colours::warm);
    mark("debug/note");
  }
}

void DebuggerView::draw(const Inputs& inputs, DebugTarget& target, Tab& tab) {
  take_opening(inputs, tab);
  draw_controls(inputs, target);
  // A class sees the source with either the lanes or the step's own pane.
  const bool has_side = !are_details_hidden() || tab != Tab::picture;
  const bool has_lanes = !are_details_hidden() || tab == Tab::picture;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float height = has_lanes ? std::round(room.y * (has_side ? 0.5F : 0.38F)) : room.y;
  ImGui::BeginChild("debug source", {has_side ? std::round(room.x * 0.58F) : 0, height},
                    ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
  if (session_) {
    source_.draw(*session_, cursor_, opening_->finding ? opening_->finding->other_line : 0);
  } else {
    draw_lack_of_opening(inputs.opening, target);
  }
  ImGui::EndChild();
  if (has_side) {
    ImGui::SameLine(0, scaled(10));
    ImGui::BeginChild("debug side", {0, height}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoScrollbar);
    if (inputs.run) draw_side(inputs, target, tab);
    ImGui::EndChild();
  }
  if (session_ && has_lanes) jump_to(table_.draw(*session_, cursor_));
}

}  // namespace warplens::gui
