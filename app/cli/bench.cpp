#include <algorithm>
#include <format>
#include <span>

#include "cli/bench_output.hpp"
#include "cli/commands.hpp"
#include "engine/engine.hpp"
#include "engine/resolve.hpp"

namespace warplens::cli {
namespace {

const Version& version_of(const BenchRow& row) {
  return find_version(row.step.operation, row.step.version);
}

/// The rows of one operation. A setting or a block size goes to the versions that take it.
std::vector<BenchRow> plan_rows(const Operation& operation, const BenchOptions& options,
                                Device device, bool gpu_only) {
  StepOptions step_options;
  std::ranges::copy_if(
      options.settings, std::back_inserter(step_options.settings),
      [&](const std::string& setting) { return takes_setting(operation, setting); });
  const Step common = make_step(operation.name, step_options);
  resolve(common, device);  // Refuses an illegal setting even where no row would use it.

  std::vector<BenchRow> rows;
  for (const Version* version : select_versions(operation, options.versions, device)) {
    const bool fits_device = version->needs_gpu() ? device.is_gpu() : !gpu_only;
    if (options.versions.empty() && !fits_device) continue;
    Step step = common;
    step.version = version->name;
    std::erase_if(step.stage_versions, [&](const auto& choice) {
      return std::ranges::count(version->stage_choices, choice.first) == 0;
    });
    const bool takes_block = version->allows_block_size(options.block_size);
    if (takes_block) step.block_size = options.block_size;
    rows.push_back({.step = resolve(step, device)});
    if (options.block_size > 0 && !takes_block && version->kind == Version::Kind::cuda) {
      rows.back().why_skipped = std::format("it takes no block of {} threads", options.block_size);
    }
  }
  return rows;
}

void expect_settings(const std::vector<const Operation*>& selected, const BenchOptions& options) {
  for (const std::string& setting : options.settings) {
    const auto takes = [&](const Operation* operation) {
      return takes_setting(*operation, setting);
    };
    if (std::ranges::any_of(selected, takes)) continue;
    if (selected.size() == 1)
      make_step(selected[0]->name, {.settings = {setting}});  // Throws, with the choices.
    throw UsageError(std::format("none of these operations takes --set {}", setting));
  }
}

/// Checks a version, and then times it. Returns false if it failed or is wrong.
bool measure(Engine& engine, Request request, const Timing& timing, BenchRow& row) {
  request.steps = {row.step};
  request.timing = timing;
  request.timing.samples = 1;
  request.check = true;
  Report report = engine.run_and_check(request);
  if (report.done()) {
    const Verdict verdict = report.steps[0].verdict;
    if (!verdict.correct())
      say(std::format("{} {}: {}", row.step.operation, row.step.version, verdict.detail));
    // A run that uses up the budget by itself is its own sample.
    if (report.steps[0].total.median() < 1e6 * timing.budget.count()) {
      request.timing = timing;
      request.check = false;
      report = engine.run(request);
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
    if (!row.report || !row.report->verdict.correct()) return {};
    return row.report->total.median();
  };
  const auto first_time_of = [&](Version::Kind kind) -> std::optional<double> {
    for (const BenchRow& row : rows) {
      if (version_of(row).kind == kind && time_of(row)) return time_of(row);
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

}  // namespace

bool bench(const BenchOptions& options, const std::string& device_name) {
  const std::vector<const Operation*> selected = select_operations(options.operations);
  expect_versions(selected, options.versions);
  expect_settings(selected, options);
  const Device device = choose_device(device_name);
  const Size default_size = device.is_gpu() ? Size{7680, 4320} : Size{1920, 1080};
  const Size size = options.size.empty() ? default_size : parse_size(options.size);
  std::vector<std::vector<BenchRow>> plans;
  plans.reserve(selected.size());
  for (const Operation* operation : selected) {
    plans.push_back(plan_rows(*operation, options, device, device_name.starts_with("cuda")));
  }
  explain_device(device_name);

  const Timing timing{.samples = options.samples,
                      .budget = Seconds(1),
                      .cold_cache = !options.warm_cache,
                      .explain = true,
                      .limit = Seconds(options.time_limit)};
  Engine engine;
  std::vector<BenchRow> rows;
  bool all_well = true;
  for (std::vector<BenchRow>& plan : plans) {
    if (plan.empty()) continue;
    const Operation& operation = find_operation(plan[0].step.operation);
    const Request request{.input = operation.random_input(size, 1), .device = device, .steps = {}};
    for (BenchRow& row : plan) {
      say(std::format("timing {} {}", operation.name, row.step.version));
      if (row.why_skipped.empty() && !measure(engine, request, timing, row)) all_well = false;
    }
    add_ratios(plan);
    rows.insert(rows.end(), plan.begin(), plan.end());
  }

  if (options.json) {
    print_json(rows, device);
  } else if (options.csv) {
    print_csv(rows, device);
  } else {
    print_table(rows, device);
  }
  return all_well;
}

}  // namespace warplens::cli
