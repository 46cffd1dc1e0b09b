#include "gui/pages/why_page.hpp"

#include <format>

#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "gui/pages/launch_table.hpp"
#include "gui/pages/shader_study.hpp"
#include "gui/pages/study_view.hpp"
#include "gui/widgets/widgets.hpp"
#include "io/resample.hpp"
#include "studies/experiments.hpp"
#include "studies/study_record.hpp"

namespace warplens::gui {
namespace {

using studies::Context;
using studies::Study;
using Tab = Navigation::WhyTab;

template <class... Parameters>
using Measure = Study (*)(const Context&, const Parameters&...);

template <class... Parameters>
Study measure_on(Device device, Measure<Parameters...> measure, const Parameters&... arguments,
                 Runner& runner, const CancelToken& cancel) {
  return measure({&runner, device, cancel}, arguments...);
}

template <class... Parameters>
Answer<Study> measured(const PageContext& page, Measure<Parameters...> measure,
                       const Parameters&... arguments) {
  return page.queries->ask(&measure_on<Parameters...>, page.document->chain.device(), measure,
                           arguments...);
}

template <class... Parameters>
Study study_for_card(Device device, const std::string& card, Measure<Parameters...> measure,
                     const Parameters&... arguments, Runner& runner, const CancelToken& cancel) {
  Study study = measure({&runner, device, cancel, card}, arguments...);
  if (device.is_simulator()) study.source = Study::Source::predicted;
  return study;
}

Study read_record(const std::string& name, Runner& /*runner*/, const CancelToken& /*cancel*/) {
  return studies::recorded_study(name);
}

Answer<Study> recorded(const PageContext& page, const std::string& name) {
  return page.queries->ask(read_record, name);
}

/// Most studies launch kernels of their own, or time copies, which only this process can do.
enum class Needs : uint8_t { local_gpu, any_gpu };

bool can_measure(const PageContext& page, Needs needs) {
  const Device device = page.document->chain.device();
  return needs == Needs::any_gpu ? device.is_gpu() : device.is_local_gpu();
}

/// Without the GPU that it needs, the times are predicted.
template <class... Parameters>
Answer<Study> measured_or_predicted(const PageContext& page, Needs needs,
                                    Measure<Parameters...> measure,
                                    const Parameters&... arguments) {
  const Device device =
      can_measure(page, needs) ? page.document->chain.device() : Device::simulator();
  return page.queries->ask(&study_for_card<Parameters...>, device,
                           page.runs->predictions().setting().card, measure, arguments...);
}

/// For a study with kernels of its own. Without a GPU, the answer is the record of this name.
template <class... Parameters>
Answer<Study> on_a_gpu(const PageContext& page, Needs needs, const std::string& name,
                       Measure<Parameters...> measure, const Parameters&... arguments) {
  return can_measure(page, needs) ? measured(page, measure, arguments...) : recorded(page, name);
}

Study compare_shaders_in_window(const Context& on, AsyncQueries* const& queries,
                                const Image& picture, const Arguments& blur) {
  // The window waits for each shader, and OpenGL without a GPU may be software.
  constexpr int64_t most_pixels = 500'000;
  const Size size = picture.size();
  const bool is_too_large = !on.device.is_gpu() && size.area() > most_pixels;
  return compare_shaders(
      on, resample(picture, is_too_large ? with_area(size, most_pixels) : size), blur,
      [&](const auto& call) { queries->call_on_window_thread(call, on.cancel); });
}

Answer<Study> amdahl(const PageContext& context) {
  const Subject& subject = context.subject;
  std::vector<studies::StageShare> stages;
  for (const TimingHistory::Stage& stage : context.runs->stages())
    stages.push_back({stage.name, stage.times.median(), stage.version != nullptr});
  if (stages.empty()) return {nullptr, "these settings have no times"};
  const bool is_predicted = context.runs->is_simulated();
  const Context origin{nullptr,
                       is_predicted ? Device::simulator() : subject.device,
                       {},
                       context.runs->predictions().setting().card};
  Study study =
      studies::apply_amdahls_law(stages, origin.describe(context.document->picture.working.size()));
  if (is_predicted) study.source = Study::Source::predicted;
  return {std::make_shared<Study>(std::move(study))};
}

/// A run or a reference that is still being worked out would spoil the measurements.
bool is_quiet(const PageContext& context) {
  if (!context.runs->is_settled()) draw_waiting("", 0);
  return context.runs->is_settled();
}

std::vector<Answer<Study>> ask_for_studies(const PageContext& context, Tab tab) {
  using enum Needs;
  const Subject& subject = context.subject;
  const Chain& chain = context.document->chain;
  // The simulator may have reduced the subject, while a prediction is for the whole picture.
  const bool is_simulated = context.runs->is_simulated();
  const Image& input = is_simulated ? context.document->picture.working : subject.input;
  const Step asked = is_simulated ? chain.step() : subject.step;
  // These are of the GPU, so its best version stands in for one of the CPU's.
  const Step step = subject.version().needs_gpu()
                        ? asked
                        : resolve({asked.operation, "best", asked.arguments}, Device::simulator());
  // For the studies that choose versions themselves. The simulator has not scaled its arguments.
  const Step work{.operation = chain.operation().name, .arguments = chain.step().arguments};
  switch (tab) {
    case Tab::blocks:
      return {measured_or_predicted(context, any_gpu, studies::sweep_block_sizes, input,
                                    studies::step_to_sweep(step))};
    case Tab::roofline: {
      const Step all_versions{
          .operation = step.operation, .arguments = step.arguments, .revision = step.revision};
      return {
          measured_or_predicted(context, local_gpu, studies::draw_roofline, input, all_versions)};
    }
    case Tab::sizes:
      return {measured_or_predicted(context, local_gpu, studies::race_cpu_against_gpu, step)};
    case Tab::amdahl: return {amdahl(context)};
    case Tab::scaling:
      return {measured(context, studies::scale_over_threads, work),
              on_a_gpu(context, local_gpu, "scaling", studies::scale_over_blocks)};
    case Tab::transfers:
      return {on_a_gpu(context, local_gpu, "transfers", studies::compare_transfers)};
    case Tab::launches: return {};
    case Tab::shaders: break;
  }
  std::vector answers{measured(context, compare_shaders_in_window, context.queries,
                               context.document->picture.working,
                               work.operation == "blur" ? work.arguments : Arguments{})};
  if (!chain.device().is_gpu()) answers.push_back(recorded(context, "shaders"));
  return answers;
}

}  // namespace

void draw_why_page(const PageContext& context) {
  Tab& tab = context.navigation->why_tab;
  draw_tabs("why", why_tabs, tab);
  if (tab == Tab::launches) {
    draw_launch_table(context);
    return;
  }
  if (!is_quiet(context)) return;
  const std::vector<Answer<Study>> answers = ask_for_studies(context, tab);
  const auto count = static_cast<float>(answers.size());
  const float width = (ImGui::GetContentRegionAvail().x - scaled(24) * (count - 1)) / count;
  for (size_t i = 0; i < answers.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, scaled(24));
    ImGui::BeginChild(std::format("study {}", i).c_str(), {width, 0}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoScrollbar);
    if (is_ready(answers[i])) draw_study(*answers[i].value);
    ImGui::EndChild();
  }
}

void draw_experiments_page(const PageContext& context) {
  size_t& tab = context.navigation->experiment_tab;
  draw_tabs("experiments", experiment_tabs, tab);
  if (!is_quiet(context)) return;
  const std::string name = experiment_tabs.at(tab).word;
  const auto* experiment =
      std::ranges::find(studies::experiments, name, &studies::Experiment::name);
  const Answer<Study> answer =
      on_a_gpu(context, experiment->runs_remotely ? Needs::any_gpu : Needs::local_gpu, name,
               experiment->measure);
  if (is_ready(answer)) draw_study(*answer.value);
}

}  // namespace warplens::gui
