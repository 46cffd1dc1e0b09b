#include <format>
#include <iostream>

#include "cli/bench_plan.hpp"
#include "cli/prediction_output.hpp"
#include "cli/progress_line.hpp"
#include "cli/user_kernels.hpp"
#include "engine/prediction.hpp"
#include "io/files.hpp"
#include "programs/program_builder.hpp"
#include "worker/dispatcher.hpp"
#include "worker/user_version.hpp"

namespace warplens::cli {
namespace {

void print_predicted_row(const BenchRow& row) {
  if (!row.report || !row.report->simulated) {
    std::cout << std::format("  {:<14}skipped: {}\n", row.step.version, row.why_skipped);
    return;
  }
  const std::string indent(27, ' ');
  const std::string limit = describe_limit(row.report->simulated->seen.launches, indent);
  std::cout << std::format("  {:<14}{:>9}  {}", row.step.version,
                           format_time(row.report->total.median()),
                           limit.empty() ? "\n" : limit.substr(indent.size()))
            << std::flush;
}

Json predicted_row_to_json(const StepReport& report) {
  Json result = to_json(report);
  // Nothing was measured or checked.
  for (const char* field : {"median_us", "spread_us", "samples", "cache", "gb_per_s", "correct",
                            "sampled_check", "transfers", "findings"})
    result.erase(field);
  for (Json& stage : result["stages"]) stage.erase("median_us");
  return result;
}

}  // namespace

bool predict(const PredictOptions& options, const std::string& device_name) {
  if (device_name != "auto" && device_name != "sim")
    throw UsageError(
        "predict runs on the simulator, so its device is sim or auto; --card chooses a card");
  if (is_cuda_file(options.operation) && is_whole_program(read_text_file(options.operation))) {
    throw UsageError(std::format("{0} is a whole program; \"exec {0} --sample\" predicts its times",
                                 options.operation));
  }
  BenchOptions wanted{.operations = {options.operation},
                      .size = options.size,
                      .versions = options.versions,
                      .settings = options.settings,
                      .block_size = options.block_size,
                      .sweep = {},
                      .simulator = {}};
  build_named_files(wanted.operations, wanted.versions, "sim");
  BenchWork work = plan_benchmark(wanted, "sim").works.at(0);
  std::variant<Image, Size> input = work.size;
  if (!options.input.empty()) work.size = input.emplace<Image>(load_and_warn(options.input)).size();
  for (const BenchRow& row : work.rows) {
    if (!row.version().needs_gpu())
      throw UsageError(row.step.version + " runs on the CPU, and bench measures it");
  }
  if (!options.json) {
    std::cout << std::format("{}\n{}. Results are not checked.\n", describe_work(work),
                             describe_prediction_origin(options.warm_cache));
  }

  Dispatcher dispatcher;
  Json document = json_header(Device::simulator());
  document["results"] = document["skipped"] = Json::array();
  bool all_well = true;
  for (BenchRow& row : work.rows) {
    if (row.why_skipped.empty()) {
      const Report report = dispatcher.run(prediction_request(input, row.step, !options.warm_cache),
                                           ProgressLine().token());
      if (report.done()) row.report = report.steps[0];
      row.why_skipped = report.message;
      all_well = all_well && report.status != Report::Status::failed;
    }
    if (!options.json) print_predicted_row(row);
    if (row.report) {
      document["results"].push_back(predicted_row_to_json(*row.report));
    } else {
      document["skipped"].push_back({{"version", row.step.version}, {"reason", row.why_skipped}});
    }
  }
  if (options.json) print_json(document);
  return all_well;
}

}  // namespace warplens::cli
