#include "engine/sampling.hpp"

#include "engine/compare.hpp"
#include "engine/plain/output_survey.hpp"
#include "engine/step_images.hpp"
#include "engine/unwritten_pixels.hpp"

namespace warplens {
namespace {

constexpr const char* race_description = "it differs between runs, which is the mark of a race";

void add_sample(StepReport& report, const RunTimes& whole) {
  const RunTimes times = own_stages_of(report, whole);
  report.total.values.push_back(times.total);
  report.stages.resize(times.stages.size());
  for (size_t i = 0; i < times.stages.size(); ++i) {
    report.stages[i].name = times.stages[i].first;
    report.stages[i].times.values.push_back(times.stages[i].second);
  }
}

bool surveys_plain_output(const StepReport& report, const Request& request) {
  return report.version().plain && report.version().user_code && request.checks.poison &&
         !request.results.times_only && !request.simulation.only_predicts() &&
         !request.simulation.options.follow;
}

/// Whether there is time to run it a few times more on a GPU.
bool can_repeat(const StepReport& report) {
  constexpr double longest_microseconds = 2e5;
  return sim::find_control() == nullptr && report.total.median() <= longest_microseconds;
}

/// A race may give the right result in one run, and shows as a difference between several.
bool differs_between_runs(const StepReport& report, const StepSetup& setup,
                          const std::function<RunTimes()>& run_once) {
  const std::vector<Image> first = on_host(setup.results());
  for (int again = 0; again < 2; ++again) {
    setup.poison();
    run_once();
    const std::vector<Image> next = on_host(setup.results());
    for (size_t i = 0; i < first.size(); ++i) {
      if (!are_identical(next[i], first[i]) &&
          find_mismatch(next[i], first[i], report.version().tolerance(i)))
        return true;
    }
  }
  return false;
}

}  // namespace

RunTimes own_stages_of(const StepReport& report, RunTimes times) {
  if (const std::string& timed = report.version().timed_stage; !timed.empty()) {
    std::erase_if(times.stages, [&](const auto& stage) { return stage.first != timed; });
    times.total = times.stages.at(0).second;
  }
  if (times.stages.empty())
    times.stages.emplace_back(report.version().plain ? report.step.version : report.step.operation,
                              times.total);
  return times;
}

void take_samples(StepReport& report, const Request& request, const StepSetup& setup,
                  const std::function<RunTimes()>& run_once, const CancelToken& cancel) {
  // On the CPU it also touches fresh pages, whose faults are no part of a version's time.
  const bool poisons = (request.checks.reference && request.checks.poison) ||
                       (request.checks.unwritten_pixels && report.version().user_code) ||
                       surveys_plain_output(report, request) ||
                       (!report.device.is_gpu() && request.timing.warm_up);
  const plain::LaunchRecorder* recorder =
      setup.plain_call() == nullptr ? nullptr : setup.plain_call()->recorder();
  Samples outside_launches;
  const Clock::time_point start = Clock::now();
  for (int sample = 0; sample < request.timing.samples; ++sample) {
    if (sample > 0 && Clock::now() - start > request.timing.budget) break;
    cancel.throw_if_cancelled();
    if (poisons && (sample == 0 || request.checks.reference || recorder != nullptr)) setup.poison();
    const RunTimes whole = run_once();
    const RunTimes launches = recorder == nullptr ? RunTimes{} : recorder->times();
    add_sample(report, launches.stages.empty() ? whole : launches);
    if (!launches.stages.empty())
      outside_launches.values.push_back(std::max(whole.total - launches.total, 0.0));
  }
  if (!outside_launches.values.empty()) report.after.push_back({"host code", outside_launches});
  if (recorder == nullptr) return;
  report.launches = recorder->launches();
  report.streams = recorder->streams();
}

bool look_for_mistakes(StepReport& report, const Request& request, const StepSetup& setup,
                       const std::function<RunTimes()>& run_once) {
  if (!report.version().user_code) return false;
  const bool is_checked = request.checks.reference || request.checks.unwritten_pixels;
  if (plain::Call* call = setup.plain_call()) {
    if (!surveys_plain_output(report, request)) return false;
    call->expect_no_stray_write();
    const bool repeats = !is_checked || !can_repeat(report) || call->expect_no_stray_read(run_once);
    plain::OutputSurvey survey = plain::survey_output(
        call->output(), report.version().plain->signature.output().name, report.source, run_once);
    report.warnings = std::move(survey.warnings);
    if (!repeats) report.warnings.emplace_back(race_description);
    return survey.has_transparency;
  }
  std::string defect;
  if (request.checks.unwritten_pixels) defect = find_unwritten_pixels(setup.results()[0], run_once);
  if (request.checks.reference && request.timing.warm_up && can_repeat(report) &&
      differs_between_runs(report, setup, run_once))
    defect = race_description;
  if (!defect.empty()) report.defect = {defect};
  return false;
}

}  // namespace warplens
