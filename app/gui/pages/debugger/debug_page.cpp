#include "gui/pages/debugger/debug_page.hpp"

#include <format>

#include "engine/resolve.hpp"

namespace warplens::gui {
namespace {

using debugger::Opening;
using debugger::Survey;
using Kind = DebugTarget::Kind;

/// The selected step as the document has it. Nothing until the steps before it have run.
std::optional<Subject> subject_to_debug(const PageContext& context) {
  const Document& document = *context.document;
  if (document.picture.working.empty() || context.runs->awaits_scene()) return {};
  // A library's version is refused later, with a message.
  Subject subject{document.picture.working, resolve(document.chain.step(), Device::gpu(0)),
                  Device::simulator()};
  if (document.chain.selected() == 0) return subject;
  const std::optional<Subject> run = context.runs->subject();
  if (!run) return {};
  subject.input = run->input;
  return subject;
}

Survey survey_subject(const Subject& subject, bool at_full_size, Runner& runner,
                      const CancelToken& cancel) {
  Request request = subject.request();
  request.checks.reference = true;
  if (!at_full_size) {
    // The launches before the chosen one are run twice more.
    request.simulation.time_budget = Seconds(0.6);
    // An endless loop opens soon. A trace holds far fewer instructions than this anyway.
    request.simulation.options.instruction_budget = 10'000'000;
  }
  return debugger::survey_version(request, runner, cancel);
}

Opening open_target(const std::shared_ptr<const Survey>& survey, const DebugTarget& target,
                    Point pixel, Runner& runner, const CancelToken& cancel) {
  const sim::Observations& seen = survey->simulated.seen;
  const auto record = [&](const debugger::ThreadChoice& thread) {
    return debugger::record_version(survey->request, seen.launches, thread, runner, cancel);
  };
  if (target.kind == Kind::thread)
    return debugger::open_thread(record, {target.block, target.warp, target.lane});
  if (const sim::Finding* finding = finding_for(target, seen.findings);
      finding != nullptr && target.kind == Kind::finding)
    return debugger::open_finding(record, *finding, seen.launches);
  if (target.kind == Kind::wrong_pixel) pixel = survey->first_wrong.value_or(pixel);
  return debugger::open_pixel(record, *survey, pixel, runner, cancel);
}

/// Whether the run lacks what the user came to see.
bool lacks_target(const Survey& survey, const DebugTarget& target) {
  if (target.kind == Kind::wrong_pixel) return !survey.first_wrong;
  return target.kind == Kind::finding &&
         finding_for(target, survey.simulated.seen.findings) == nullptr;
}

}  // namespace

void DebugPage::draw_picture(const Survey& survey, const Opening* opening, Size whole,
                             Navigation& navigation) {
  const Size size = survey.picture.size();
  if (const std::optional<Point> clicked = pane_.draw(
          "debug/pixels", survey.picture,
          ImGui::GetContentRegionAvail() - ImVec2(0, ImGui::GetFrameHeightWithSpacing()))) {
    navigation.pixel = share_of(*clicked, size);
    navigation.debugged = {};
  }
  if (opening != nullptr && opening->pixel) {
    const auto [x, y] = *opening->pixel;
    pane_.draw_ring({x, y, x + 1, y + 1});
    const uchar4 colour = survey.picture.view<const uchar4>().at(x, y);
    pane_.draw_label(
        std::format("({}, {}): R {} G {} B {} A {}", x, y, colour.x, colour.y, colour.z, colour.w));
  }
  const FontScope font(FontScope::small);
  if (survey.first_wrong) {
    if (button(
            "First wrong pixel", "debug/wrong",
            "Step through the thread that wrote the first pixel that differs from the reference"))
      navigation.debugged = {Kind::wrong_pixel};
    ImGui::SameLine();
  }
  const bool is_reduced = size.area() != whole.area();
  const bool is_cut_short = std::ranges::count(survey.simulated.seen.findings,
                                               sim::Finding::Kind::budget, &sim::Finding::kind) > 0;
  if (is_reduced || is_cut_short || wants_full_size_) {
    ImGui::Checkbox("Full size", &wants_full_size_);
    explain("debug/full size",
            "So that the simulator is quick, a large picture is reduced and a long block is "
            "stopped. A bug may show only at the full size.");
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  text(std::format("Simulated{} {}×{}", is_reduced ? ", reduced to" : " at", size.width,
                   size.height),
       colours::simulated);
}

void DebugPage::draw(const PageContext& context) {
  Navigation& navigation = *context.navigation;
  DebugTarget& target = navigation.debugged;
  const std::optional<Subject> subject = subject_to_debug(context);
  if (!subject) {
    draw_waiting(context.runs->run_problem(), 0);
    return;
  }
  if (!can_be_simulated(*subject)) return;
  DebuggerView::Inputs inputs{.opening = {}, .run = {}, .find = navigation.find};
  Answer<Survey> survey;
  if (target.kind != Kind::nothing)
    survey = context.queries->ask(survey_subject, *subject, wants_full_size_);
  inputs.opening = {nullptr, survey.problem, survey.progress};
  const Size whole = subject->input.size();
  if (survey.value && lacks_target(*survey.value, target) &&
      survey.value->picture.size().area() != whole.area()) {
    wants_full_size_ = true;
  } else if (survey.value) {
    inputs.run = {survey.value, &survey.value->simulated.seen};
    inputs.opening = context.queries->ask(open_target, survey.value, target,
                                          pixel_at(navigation.pixel, survey.value->picture.size()));
    inputs.draw_picture = [&] {
      draw_picture(*survey.value, inputs.opening.value.get(), whole, navigation);
    };
  }
  context.queries->forget_unasked<Opening>();  // Each may be 32 MiB.
  view_.draw(inputs, target, navigation.debug_tab);
}

}  // namespace warplens::gui
