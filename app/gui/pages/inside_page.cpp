#include "gui/pages/inside_page.hpp"

#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

constexpr const char* steps_tab = "steps";

struct Stepped {
  std::vector<Slide> steps;
  std::string origin;
  bool is_simulated = false;
};

Inside inspect_stages(const Subject& subject, Runner& runner, const CancelToken& cancel) {
  Request request = subject.request();
  request.timing = for_result_only;
  request.simulation.options.checks = false;
  request.results.inspect = Results::Inspect::stages;
  return run_for_answer(runner, request, cancel).inside;
}

/// A version that does all in one pass has no steps to see, and a plainer one stands in for it.
Stepped inspect_steps(Subject subject, Device gpu, Runner& runner, const CancelToken& cancel) {
  std::string origin = subject.step.version;
  if (subject.version().steps == Steps::hidden) {
    const Version& reference = find_version(subject.step.operation, reference_version);
    const std::string other =
        reference.steps == Steps::hidden || gpu.is_gpu() ? "naive" : reference.name;
    origin = std::format("{}, since {} shows none", other, origin);
    subject.step = {subject.step.operation, other, subject.step.arguments};
    subject.device = gpu.is_gpu() ? gpu : Device::cpu();
  }
  const bool in_block = subject.version().steps == Steps::at_barriers;
  const bool is_simulated = subject.version().needs_gpu() && (in_block || !subject.device.is_gpu());
  Request request = is_simulated ? subject.simulated_request() : subject.request();
  request.timing = for_result_only;
  request.results.inspect = Results::Inspect::steps;
  if (in_block) {
    request.simulation.options.follow.emplace();
    request.simulation.time_budget.reset();
  }
  const StepReport report = run_for_answer(runner, request, cancel);
  if (report.inside.steps.empty()) throw Error("with these settings it takes no steps");
  return {report.inside.steps,
          std::format("The steps of {}{}{}", origin, in_block ? ", in block 0's shared memory" : "",
                      is_simulated ? ", simulated" : ""),
          is_simulated};
}

}  // namespace

void InsidePage::draw(const PageContext& context) {
  const Subject& subject = context.subject;
  const auto answer = context.queries->ask(inspect_stages, subject);
  context.queries->forget_unasked<Inside>();  // They hold whole pictures.
  if (!is_ready(answer)) return;

  std::string& chosen = context.navigation->stage;
  const std::vector<Slide>& stages = answer.value->stages;
  const bool has_steps = find_operation(subject.step.operation).show_step != nullptr;
  const bool shows_steps = has_steps && chosen == steps_tab;
  auto current = std::ranges::find(stages, chosen, &Slide::title);
  if (current == stages.end()) current = stages.begin();
  for (const Slide& stage : stages) {
    if (&stage != stages.data()) ImGui::SameLine(0, scaled(2));
    if (toggle_button(stage.title.c_str(), !shows_steps && &stage == &*current))
      chosen = stage.title;
    explain("inside/" + stage.title, "What this stage produced");
  }
  if (has_steps) {
    ImGui::SameLine(0, scaled(16));
    if (toggle_button("Step by step", shows_steps)) chosen = steps_tab;
    explain("inside/steps", "Scrub or play through the algorithm's steps");
  }
  if (shows_steps) {
    draw_steps(context);
    return;
  }
  pause();
  if (context.hidden_answers != HiddenAnswers::none && !chosen.empty() &&
      chosen != current->title) {
    draw_origin(std::format("This run has no stage '{}'", chosen), colours::bad);
  } else if (subject.device.is_simulator()) {
    draw_origin("Simulated", colours::simulated);
  }
  draw_slide(*current, describe_origin(*context.runs->shown()));
}

void InsidePage::draw_steps(const PageContext& context) {
  const auto answer =
      context.queries->ask(inspect_steps, context.subject, context.document->chain.device());
  context.queries->forget_unasked<Stepped>();
  if (!is_ready(answer)) return;
  const Stepped& stepped = *answer.value;
  draw_origin(stepped.origin, stepped.is_simulated ? colours::simulated : colours::dim);
  int& step = context.navigation->slide;
  draw_scrubber(stepped.steps, step);
  draw_slide(stepped.steps[step], stepped.origin);
}

void InsidePage::draw_scrubber(const std::vector<Slide>& steps, int& step) {
  const int last = static_cast<int>(steps.size()) - 1;
  if (toggle_button(is_playing_ ? "Pause" : "Play", is_playing_, scaled(70)) ||
      key_pressed(ImGuiKey_P)) {
    is_playing_ = !is_playing_;
    if (is_playing_ && step >= last) step = 0;
    stepped_at_ = Clock::now();
  }
  explain("play", "Play the steps (P). Comma and full stop move by one.");
  // The whole takes about eight seconds.
  if (is_playing_ && Clock::now() - stepped_at_ > Seconds(std::clamp(8.0 / (last + 1), 0.1, 0.8))) {
    stepped_at_ = Clock::now();
    is_playing_ = ++step < last;
  }
  if (character_typed(',')) --step;
  if (character_typed('.')) ++step;
  step = std::clamp(step, 0, last);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::SliderInt("##step", &step, 0, last, "", ImGuiSliderFlags_NoInput)) pause();
  text_at((ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2, {0.5F, 0.5F}, steps[step].title);
  explain("scrubber", "Drag through the steps");
}

void InsidePage::draw_slide(const Slide& slide, const std::string& origin) {
  title_ = slide.title;
  const Illustration& shown = slide.illustration;
  wrapped_text(shown.caption + '.', colours::text);
  if (shown.picture.empty()) {
    draw_plot(shown.plot, slide.title + ": " + shown.caption, origin);
    return;
  }
  pane_.draw("slide", shown.picture, ImGui::GetContentRegionAvail());
  for (const Box& ring : shown.rings) pane_.draw_ring(ring);
}

}  // namespace warplens::gui
