#include <algorithm>
#include <format>
#include <span>

#include "cli/bench_output.hpp"
#include "engine/check_cases.hpp"
#include "engine/gpu_health.hpp"
#include "io/resample.hpp"
#include "worker/dispatcher.hpp"

namespace warplens::cli {
namespace {

/// Checks a version, and then times it. Returns false if it failed or is wrong.
bool measure(Runner& runner, Request request, const Timing& timing, BenchRow& row) {
  request.steps = {row.is_best
                       ? Step{row.step.operation, std::string(best_version), row.step.arguments}
                       : row.step};
  request.timing = timing;
  request.timing.samples = 1;
  request.checks.reference = true;
  Report report = runner.run_and_check(request);
  say_warning(report.warning);
  if (report.done()) {
    if (row.is_best) request.steps[0] = row.step = report.steps[0].step;
    std::ranges::for_each(report.steps[0].warnings, say_warning);
    Verdict verdict = report.steps[0].verdict;
    if (const std::string finding = report.steps[0].first_finding(); !finding.empty())
      verdict = {.state = Verdict::State::differs, .detail = finding};
    if (!verdict.correct())
      say(std::format("{} {}: {}", row.step.operation, row.step.version, verdict.detail));
    // A run that uses up the budget by itself is its own sample.
    if (report.steps[0].total.median() < 1e6 * timing.budget.count()) {
      request.timing = timing;
      request.checks = {.rehearsal = false};
      // Predicting would add to the simulator's own time.
      request.simulation.options.predict.reset();
      const std::optional<Simulated> first = report.steps[0].simulated;
      report = runner.run(request);
      if (report.done()) report.steps[0].simulated = first;
    }
    if (report.done()) report.steps[0].verdict = {.state = verdict.state};
  }
  if (!report.done()) {
    row.why_skipped = report.message;
    return report.status == Report::Status::declined;
  }
  row.report = std::move(report.steps[0]);
  row.report->drop_images();
  return row.report->verdict.correct();
}

void add_ratios(std::span<BenchRow> rows) {
  const auto time_of = [](const BenchRow& row) -> std::optional<double> {
    if (!row.report || !row.report->verdict.correct() || row.report->simulated) return {};
    return row.report->total.median();
  };
  const auto first_time_of = [&](Version::Kind kind) -> std::optional<double> {
    for (const BenchRow& row : rows) {
      if (row.version().kind == kind && time_of(row)) return time_of(row);
    }
    return {};
  };
  const auto peer = first_time_of(Version::Kind::library);
  auto first = first_time_of(Version::Kind::cuda);
  if (!first) first = first_time_of(Version::Kind::cpu);
  for (BenchRow& row : rows) {
    const auto time = time_of(row);
    if (time && first) row.speed_up = *first / *time;
    if (time && peer) row.peer_ratio = *peer / *time;
  }
}

Image make_input(const std::string& kind, const BenchWork& work) {
  if (kind == "random") return work.operation->random_input(work.size, 1);
  if (kind == "flat") return repetitive_input(*work.operation, work.size, 1);
  return tile(load_and_warn(kind), work.size);
}

void warn(Benchmark& benchmark, const std::string& warning) {
  if (std::ranges::count(benchmark.warnings, warning) > 0) return;
  say("warning: " + warning);
  benchmark.warnings.push_back(warning);
}

void look_at_gpu_before(Benchmark& benchmark) {
  if (!benchmark.device.is_local_gpu()) return;
  const GpuHealth health = ask_gpu_health(benchmark.device);
  benchmark.driver = health.driver;
  if (health.busy_percent >= 10) {
    warn(benchmark, std::format("the GPU is already {}% busy, so times will be long and uneven",
                                health.busy_percent));
  }
}

void look_at_gpu_after(Benchmark& benchmark, const BenchRow& row) {
  if (!row.report || !row.report->device.is_local_gpu()) return;
  if (const auto cause = ask_gpu_health(benchmark.device).throttled_by()) {
    warn(benchmark,
         std::format("the GPU was throttled by {} during {}", *cause, row.step.operation));
  }
}

}  // namespace

bool bench(const BenchOptions& options, const std::string& device_name) {
  Benchmark benchmark = plan_benchmark(options, device_name);
  explain_device(device_name);
  look_at_gpu_before(benchmark);

  const Timing timing{.samples = options.samples,
                      .budget = Seconds(1),
                      .cold_cache = !options.simulator.warm_cache,
                      .explain = true,
                      .limit = Seconds(options.time_limit)};
  size_t total = 0;
  for (const BenchWork& work : benchmark.works) total += work.rows.size();
  Dispatcher dispatcher;
  size_t started = 0;
  bool all_well = true;
  for (BenchWork& work : benchmark.works) {
    Request request{
        .input = make_input(options.input, work), .device = benchmark.device, .steps = {}};
    options.simulator.apply_to(request);
    for (BenchRow& row : work.rows) {
      say(std::format("[{}/{}] timing {} {}", ++started, total, row.step.operation,
                      row.is_best ? best_version : row.step.version));
      if (row.why_skipped.empty() && !measure(dispatcher, request, timing, row)) all_well = false;
      look_at_gpu_after(benchmark, row);
    }
    add_ratios(work.rows);
  }

  if (options.json) {
    print_json(benchmark, options);
  } else if (options.csv) {
    print_csv(benchmark);
  } else {
    print_table(benchmark, options);
    if (!benchmark.device.runs_cuda())
      say("`predict` gives the times of the CUDA versions without a GPU");
  }
  return all_well;
}

}  // namespace warplens::cli
