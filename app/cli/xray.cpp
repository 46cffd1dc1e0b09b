#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/prediction_output.hpp"
#include "cli/progress_line.hpp"
#include "cli/xray_output.hpp"
#include "engine/resolve.hpp"
#include "simulator/wording.hpp"
#include "worker/dispatcher.hpp"

namespace warplens::cli {
namespace {

Request make_request(const XrayOptions& options, const std::string& device_name) {
  if (device_name != "auto" && device_name != "sim")
    throw UsageError("xray runs on the simulator, so its device is sim or auto");
  const Step step = resolve(make_step(options.operation, options.step), Device::simulator());
  if (!find_version(step.operation, step.version).needs_gpu())
    throw UsageError(
        std::format("{} runs on the CPU, and has no kernels to look into", step.version));

  Request request{.input = parse_size(options.size),
                  .device = Device::simulator(),
                  .steps = {step},
                  .checks = {.reference = true},
                  .simulation = {.options = {.count = true}}};
  options.simulator.apply_to(request);
  if (!options.input.empty()) request.input = load_and_warn(options.input);
  if (!options.follow.empty()) {
    sim::BlockChoice& choice = request.simulation.options.follow.emplace();
    choice.launch = options.launch;
    std::ranges::copy(options.follow, choice.block.begin());
  }
  return request;
}

const sim::Trace& expect_trace(const sim::Observations& seen, const sim::BlockChoice& choice,
                               int warp) {
  if (choice.launch >= seen.launches.size()) {
    throw UsageError(std::format("there is no launch {}; this version makes {}, numbered from 0",
                                 choice.launch, seen.launches.size()));
  }
  const sim::LaunchCounts& launch = seen.launches[choice.launch];
  if (!seen.trace) {
    throw UsageError(std::format("there is no block {}; the grid of launch {} is {}",
                                 sim::describe(choice.block), choice.launch,
                                 sim::describe(launch.grid)));
  }
  if (std::cmp_greater_equal(warp * sim::warp_size, sim::volume(launch.block))) {
    throw UsageError(std::format("there is no warp {} in a block of {} threads", warp,
                                 sim::volume(launch.block)));
  }
  return *seen.trace;
}

void print_summary(const StepReport& report, const sim::Observations& seen, bool checked) {
  std::cout << std::format("{} {}, {}x{}", report.step.operation, report.step.version,
                           report.size.width, report.size.height);
  for (const auto& [name, value] : report.step.arguments)
    std::cout << std::format(", {} {}", name, to_string(value));
  std::cout << "\nSimulated";
  if (seen.used_tensor_cores) std::cout << "; " << tensor_fallback_note;
  std::cout << '.';
  if (report.verdict.matches()) std::cout << " It matches the reference.";
  if (report.verdict.state == Verdict::State::differs)
    std::cout << " It DIFFERS from the reference: " << report.verdict.detail << '.';
  if (checked && seen.findings.empty()) std::cout << " The checks found nothing.";
  std::cout << '\n';
  for (const sim::Finding& finding : seen.findings) std::cout << describe(finding) << '\n';
}

void print_prediction(const Simulated& simulated, bool warm_cache) {
  if (!simulated.predicted) return;
  std::cout << std::format("{}: {}.\n{}", describe_prediction_origin(warm_cache),
                           format_time(simulated.predicted->microseconds),
                           describe_limit(simulated.seen.launches));
}

}  // namespace

bool xray(const XrayOptions& options, const std::string& device_name) {
  const Request request = make_request(options, device_name);
  const Report report = Dispatcher().run_and_check(request, ProgressLine().token());
  if (!report.done()) {
    for (const sim::Finding& finding : report.findings) {
      if (!finding.is_fatal()) say(describe(finding));
    }
    throw Error(std::format("cannot run {}: {}", request.steps[0].version, report.message));
  }
  const StepReport& step = report.steps[0];
  std::ranges::for_each(step.warnings, say_warning);
  const Simulated simulated = step.simulated.value_or(Simulated{});
  const std::optional<sim::BlockChoice>& choice = request.simulation.options.follow;
  const sim::Trace* trace = choice ? &expect_trace(simulated.seen, *choice, options.warp) : nullptr;

  if (options.json) {
    print_json(xray_to_json(step, simulated));
  } else {
    print_summary(step, simulated.seen, request.simulation.options.checks);
    if (trace != nullptr) {
      print_trace(simulated, *trace, options.warp);
    } else {
      print_prediction(simulated, options.simulator.warm_cache);
      print_counts(simulated);
    }
  }
  return simulated.seen.findings.empty() && step.verdict.state != Verdict::State::differs;
}

}  // namespace warplens::cli
