#include <filesystem>
#include <format>
#include <map>

#include "cli/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/progress_line.hpp"
#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "worker/dispatcher.hpp"

namespace warplens::cli {
namespace {

namespace fs = std::filesystem;

struct Task {
  fs::path input;
  fs::path output;
};

/// In a folder a result keeps its input's name. It has 8 bits, so HDR formats give way to PNG.
fs::path name_in_folder(const fs::path& input) {
  const std::string extension = lowercase_extension(input);
  const bool hdr = extension == ".exr" || extension == ".hdr" || extension == ".pfm";
  fs::path name = input.filename();
  return has_image_extension(input) && !hdr ? name : name.replace_extension(".png");
}

bool goes_to_folder(const ApplyOptions& options) {
  std::error_code unreadable;
  if (options.output.ends_with('/') || fs::is_directory(options.output, unreadable)) return true;
  if (options.inputs.size() > 1 && has_image_extension(options.output)) {
    throw UsageError(std::format("{} inputs need a folder after -o, not the file {}",
                                 options.inputs.size(), options.output));
  }
  return options.inputs.size() > 1;
}

fs::path identity_of(const fs::path& path) {
  std::error_code unreadable;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
  return unreadable ? path : canonical;
}

/// Refuses a plan that would lose a file, before anything is written.
std::vector<Task> plan(const ApplyOptions& options) {
  const bool folder = goes_to_folder(options);
  if (!folder) expect_image_extension(options.output);
  std::map<fs::path, std::string> inputs;
  for (const std::string& input : options.inputs) inputs[identity_of(input)] = input;

  std::vector<Task> tasks;
  std::map<fs::path, std::string> writers;
  for (const std::string& input : options.inputs) {
    const fs::path output =
        folder ? options.output / name_in_folder(input) : fs::path(options.output);
    const fs::path identity = identity_of(output);
    if (const auto [other, fresh] = writers.emplace(identity, input); !fresh) {
      throw UsageError(std::format("{} and {} would both be saved as {}", other->second, input,
                                   output.string()));
    }
    if (inputs.contains(identity) && !options.overwrite) {
      throw UsageError(
          std::format("{} is an input; add --overwrite to replace it", output.string()));
    }
    tasks.push_back({input, output});
  }
  std::error_code error;
  if (folder) fs::create_directories(options.output, error);
  if (error)
    throw Error(std::format("cannot make the folder {}: {}", options.output, error.message()));
  return tasks;
}

StepReport filter_file(Runner& runner, Request request, const Task& task) {
  const Image input = load_image(task.input);
  request.input = input;
  const Report report = runner.run_and_check(request, ProgressLine().token());
  if (!report.done())
    throw Error(std::format("cannot filter {}: {}", task.input.string(), report.message));
  const StepReport& step = report.steps.back();
  if (const std::string finding = step.first_finding(); !finding.empty())
    throw Error(std::format("cannot filter {}: {}", task.input.string(), finding));
  if (request.check && !step.verdict.correct()) {
    throw Error(std::format("the result for {} fails its check: {}", task.input.string(),
                            step.verdict.detail));
  }
  const std::string lost = save_image(task.output, step.picture);
  if (!lost.empty()) say(task.output.string() + ": " + lost);
  if (const auto loss = step.lost_precision(); !loss.empty())
    say(task.input.string() + ": " + loss);
  return step;
}

std::string describe_run(const StepReport& report) {
  if (!report.simulated) {
    return std::format("took {} on {}", format_time(report.total.median()),
                       device_name(report.device));
  }
  return report.simulated->seen.used_tensor_cores
             ? std::format("was simulated; {}", tensor_fallback_note)
             : "was simulated";
}

}  // namespace

bool apply(const ApplyOptions& options, const std::string& device_name) {
  if (find_operation(options.operation).role != Operation::Role::filter) {
    throw UsageError(options.operation +
                     " is a primitive and no filter; the window, bench and check run it");
  }
  const Step step = make_step(options.operation, options.step);
  const Device device = choose_device(device_name);
  Request request{.input = {},
                  .device = device,
                  .steps = {resolve(step, device)},
                  .timing = {.cold_cache = false},
                  .check = options.check,
                  .download = true};
  options.simulator.apply_to(request);

  Dispatcher dispatcher;
  Json document = json_header(device);
  Json results = Json::array();
  Json failures = Json::array();
  for (const Task& task : plan(options)) {
    try {
      const StepReport report = filter_file(dispatcher, request, task);
      if (results.empty()) explain_device(device_name);
      results.push_back({{"input", task.input.string()}, {"output", task.output.string()}});
      results.back().update(to_json(report));
      if (options.json) continue;
      say(std::format("wrote {}: {} {} {}", task.output.string(), step.operation,
                      report.step.version, describe_run(report)));
    } catch (const Error& error) {
      // One bad file costs only its own result.
      say(error.what());
      failures.push_back({{"input", task.input.string()}, {"error", error.what()}});
    }
  }
  document["results"] = results;
  document["failures"] = failures;
  if (options.json) print_json(document);
  return failures.empty();
}

}  // namespace warplens::cli
