#include "gui/pages/why_page.hpp"

#include <format>

#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "gui/pages/launch_table.hpp"
#include "gui/pages/study_view.hpp"
#include "gui/panels/panels.hpp"
#include "gui/shader_study.hpp"
#include "gui/widgets.hpp"
#include "io/resample.hpp"
#include "studies/experiments.hpp"
#include "studies/study_record.hpp"

namespace warplens::gui {
namespace {

using studies::Bench;
using studies::Study;
using Measure = std::function<Study(const Bench&)>;

Answer<Study> measured(const PageContext& context, const std::string& key, const Measure& measure) {
  const Device device = context.playground->scene.device();
  return context.inquirer->ask(std::format("{} on {}", key, device.ordinal),
                               [=](Runner& runner, const CancelToken& cancel) {
                                 return measure({&runner, device, cancel});
                               });
}

Answer<Study> recorded(const PageContext& context, const std::string& name) {
  return context.inquirer->ask(
      "record " + name, [=](Runner&, const CancelToken&) { return studies::recorded_study(name); });
}

/// `depends_on` tells one measurement of the study from another.
Answer<Study> on_a_gpu(const PageContext& context, const std::string& name,
                       const std::string& depends_on, const Measure& measure) {
  const Device device = context.playground->scene.device();
  // The others launch kernels of their own, or time copies, which only this process can do.
  const bool works_remotely = name == "card" || name.starts_with("blocks/");
  if (!device.is_gpu() || (device.is_remote() && !works_remotely)) return recorded(context, name);
  return measured(context, name + ' ' + depends_on, measure);
}

Answer<Study> amdahl(const PageContext& context) {
  const Subject& subject = context.subject;
  if (context.playground->is_simulated())
    return recorded(context, std::format("amdahl/{}/{}", studies::recorded_name_of(subject.step),
                                         subject.step.version));
  std::vector<studies::StageShare> stages;
  for (const TimingHistory::Stage& stage : context.playground->history().stages())
    stages.push_back({stage.name, stage.times.median(), stage.version != nullptr});
  const std::string origin = Bench{nullptr, subject.device}.describe(subject.input.size());
  return {std::make_shared<Study>(studies::apply_amdahls_law(stages, origin))};
}

/// A run or a reference that is still being worked out would spoil the measurements.
bool is_quiet(const PageContext& context) {
  if (!context.playground->is_settled()) draw_waiting("", 0);
  return context.playground->is_settled();
}

std::vector<Answer<Study>> ask_for_studies(const PageContext& context, std::string_view topic) {
  const Subject subject = context.subject;
  const Scene& scene = context.playground->scene;
  const std::string operation = studies::recorded_name_of(subject.step);
  // The picture at its whole size, whatever the simulator made of it.
  const Subject whole{context.playground->documents.current().working, scene.step(), {}};
  // These are of the GPU, so its best version stands in for one of the CPU's.
  const Step step =
      subject.version().needs_gpu()
          ? subject.step
          : resolve({subject.step.operation, "best", subject.step.arguments}, Device::simulator());
  if (topic == "blocks") {
    const Step swept = studies::step_to_sweep(step);
    return {on_a_gpu(context, std::format("blocks/{}/{}", operation, swept.version), subject.key(),
                     [=](const Bench& on) { return sweep_block_sizes(on, subject.input, swept); })};
  }
  if (topic == "roofline") {
    return {on_a_gpu(context, "roofline/" + operation,
                     subject.work_key() + std::to_string(subject.step.revision),
                     [=](const Bench& on) { return draw_roofline(on, subject.input, step); })};
  }
  if (topic == "sizes") {
    return {on_a_gpu(context, "sizes/" + operation, subject.key(),
                     [=](const Bench& on) { return race_cpu_against_gpu(on, step); })};
  }
  if (topic == "amdahl") return {amdahl(context)};
  if (topic == "scaling") {
    return {measured(context, "threads " + whole.work_key(),
                     [=](const Bench& on) { return scale_over_threads(on, whole.step); }),
            on_a_gpu(context, "scaling", "", studies::scale_over_blocks)};
  }
  if (topic == "transfers") return {on_a_gpu(context, "transfers", "", studies::compare_transfers)};

  const Arguments blur = whole.step.operation == "blur" ? whole.step.arguments : Arguments{};
  const auto compare = [=, inquirer = context.inquirer](const Bench& on) {
    // The window waits for each shader, and OpenGL without a GPU may be software.
    constexpr int64_t most_pixels = 500'000;
    const Size size = whole.input.size();
    const bool is_too_large = !on.device.is_gpu() && size.area() > most_pixels;
    return compare_shaders(
        on, resample(whole.input, is_too_large ? with_area(size, most_pixels) : size), blur,
        [&](const auto& call) { inquirer->call_on_window_thread(call, on.cancel); });
  };
  std::vector answers{measured(context, "shaders " + whole.work_key(), compare)};
  if (!scene.device().is_gpu()) answers.push_back(recorded(context, "shaders"));
  return answers;
}

}  // namespace

void draw_why_page(const PageContext& context) {
  size_t& tab = context.playground->navigation.why_tab;
  draw_tabs("why", why_tabs, tab);
  if (tab == 0) {
    draw_launch_table(context);
    return;
  }
  if (!is_quiet(context)) return;
  const std::vector<Answer<Study>> answers = ask_for_studies(context, why_tabs.at(tab).word);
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
  size_t& tab = context.playground->navigation.experiment_tab;
  draw_tabs("experiments", experiment_tabs, tab);
  if (!is_quiet(context)) return;
  const std::string name = experiment_tabs.at(tab).word;
  const auto* experiment =
      std::ranges::find(studies::experiments, name, &studies::Experiment::name);
  const Answer<Study> answer = on_a_gpu(context, name, "", experiment->measure);
  if (is_ready(answer)) draw_study(*answer.value);
}

}  // namespace warplens::gui
