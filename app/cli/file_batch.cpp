#include "cli/file_batch.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <set>

#include "cli/interruption.hpp"
#include "cli/progress_line.hpp"
#include "engine/gpus.hpp"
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

/// In a folder a result keeps its input's name. It has 8 bits, so HDR formats give way to PNG, as
/// do the formats that are only read.
fs::path name_in_folder(const fs::path& input) {
  const std::string extension = lowercase_extension(input);
  const bool hdr = extension == ".exr" || extension == ".hdr" || extension == ".pfm";
  const bool keeps_format = has_image_extension(input) && !hdr && !has_heif_extension(input);
  fs::path name = input.filename();
  return keeps_format ? name : name.replace_extension(".png");
}

/// An AVIF or HEIC often lies beside a PNG of the same picture. Its result then keeps its whole
/// name.
std::vector<fs::path> names_in_folder(const std::vector<std::string>& inputs) {
  std::vector<fs::path> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), name_in_folder);
  const std::multiset<fs::path> wanted(names.begin(), names.end());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (has_heif_extension(inputs[i]) && wanted.count(names[i]) > 1)
      names[i] = fs::path(inputs[i] + ".png").filename();
  }
  return names;
}

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

/// By their extensions, in the order of their names, and without those in folders below.
std::vector<std::string> images_in_folder(const std::string& folder) {
  std::vector<std::string> images;
  int others = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (has_image_extension(entry.path()) && !is_folder(entry.path())) {
      images.push_back(entry.path());
    } else {
      ++others;
    }
  }
  if (error) throw Error(std::format("cannot list {}: {}", folder, error.message()));
  if (images.empty()) throw Error(std::format("the folder {} holds no images", folder));
  if (others > 0)
    say(std::format("{}: passing over {} that {} no image by name", folder, others,
                    others == 1 ? "is" : "are"));
  std::ranges::sort(images);
  return images;
}

std::vector<std::string> list_inputs(const FileOptions& options) {
  std::vector<std::string> files;
  for (const std::string& input : options.inputs) {
    const std::vector<std::string> found =
        is_folder(input) ? images_in_folder(input) : std::vector{input};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

bool goes_to_folder(const FileOptions& options, size_t count) {
  if (options.output.ends_with('/') || is_folder(options.output)) return true;
  if (count > 1 && has_image_extension(options.output)) {
    throw UsageError(
        std::format("{} inputs need a folder after -o, not the file {}", count, options.output));
  }
  return count > 1 || (is_folder(options.inputs[0]) && !has_image_extension(options.output));
}

fs::path identity_of(const fs::path& path) {
  std::error_code unreadable;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
  return unreadable ? path : canonical;
}

/// Refuses a plan that would lose a file, before anything is written.
std::vector<Task> plan(const FileOptions& options) {
  const std::vector<std::string> files = list_inputs(options);
  const bool folder = goes_to_folder(options, files.size());
  if (!folder) expect_image_extension(options.output);
  std::map<fs::path, std::string> inputs;
  for (const std::string& input : files) inputs[identity_of(input)] = input;

  std::vector<Task> tasks;
  std::map<fs::path, std::string> writers;
  const std::vector<fs::path> names = names_in_folder(files);
  for (const std::string& input : files) {
    const fs::path output =
        folder ? options.output / names[tasks.size()] : fs::path(options.output);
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

/// Whether red-eye removal found nothing to fix, so that encoding again would only lose detail.
bool is_untouched_jpeg(const Report& report, const Task& task, const FileOptions& options) {
  const auto is_jpeg = [](const fs::path& file) {
    return lowercase_extension(file) == ".jpg" || lowercase_extension(file) == ".jpeg";
  };
  const auto fixes_nothing = [](const StepReport& step) {
    return step.summary.eyes && std::ranges::none_of(*step.summary.eyes, &Eye::is_fixed);
  };
  return std::ranges::all_of(report.steps, fixes_nothing) && is_jpeg(task.input) &&
         is_jpeg(task.output) && fs::is_regular_file(task.input) && !options.strip &&
         !options.quality;
}

struct FilteredFile {
  Report report;
  ImageInfo input;
};

FilteredFile filter_file(Runner& runner, Request request, const Task& task,
                         const FileOptions& options, const CancelToken& cancel) {
  auto [image, info] = load_and_warn(task.input, options.layer);
  const std::string narrowed =
      describe_lost_precision(image, info, find_operation(request.steps[0].operation).input);
  request.input = std::move(image);
  Report report = runner.run_and_check(request, ProgressLine(cancel).token());
  cancel.throw_if_cancelled();
  if (!report.done())
    throw Error(std::format("cannot filter {}: {}", task.input.string(), report.message));
  for (const StepReport& step : report.steps) {
    if (const std::string finding = step.first_finding(); !finding.empty())
      throw Error(std::format("cannot filter {}: {}", task.input.string(), finding));
    if (request.check && !step.verdict.correct()) {
      throw Error(std::format("the result for {} fails its check: {}", task.input.string(),
                              step.verdict.detail));
    }
    if (!step.objection.empty()) {
      info.warnings.push_back(std::format("{} is wrong: {}", step.step.version, step.objection));
      say(task.input.string() + ": " + info.warnings.back());
    }
  }
  const Image picture = report.steps.back().picture;
  // Saving needs the room.
  request.input = {};
  std::ranges::for_each(report.steps, &StepReport::drop_images);
  if (is_untouched_jpeg(report, task, options)) {
    write_file_atomically(task.output, read_file(task.input));
    return {std::move(report), std::move(info)};
  }
  const std::string lost = save_image(
      task.output, picture, {.quality = options.quality, .exif = options.strip ? "" : info.exif});
  if (!lost.empty()) say(task.output.string() + ": " + lost);
  if (!narrowed.empty()) say(task.input.string() + ": " + narrowed);
  return {std::move(report), std::move(info)};
}

Json describe_files(const Task& task, const ImageInfo& info) {
  Json files{{"input", task.input.string()}, {"output", task.output.string()}};
  if (!info.layers.empty()) files.update({{"layer", info.layer}, {"layers", info.layers}});
  if (!info.warnings.empty()) files["warnings"] = info.warnings;
  return files;
}

void explain_unused_quality(const FileOptions& options, const std::vector<Task>& tasks) {
  if (options.quality && std::ranges::none_of(tasks, has_lossy_extension, &Task::output))
    say("--quality has no effect here, since it applies only to JPEG and WebP results");
}

std::string describe_run(const Report& report) {
  std::string text;
  for (const StepReport& step : report.steps) {
    text +=
        std::format("{}{} {} ", text.empty() ? "" : ", ", step.step.operation, step.step.version);
    if (!step.simulated) {
      text += "took " + format_time(step.total.median());
      if (&step == &report.steps.back() || (&step + 1)->device != step.device)
        text += " on " + device_name(step.device);
    } else {
      text += "was simulated";
      if (step.simulated->seen.used_tensor_cores) text += std::format("; {}", tensor_fallback_note);
    }
  }
  return text;
}

}  // namespace

bool filter_files(const std::vector<Step>& steps, const std::string& device_name,
                  const FileOptions& options, const std::function<Json(const Report&)>& describe) {
  Request request{.input = {},
                  .device = choose_device(device_name),
                  .steps = steps,
                  .timing = {.cold_cache = false},
                  .check = options.check,
                  .find_unwritten = !options.check,
                  .download = true,
                  .spare_memory = !options.check,
                  .illustrate = true};
  options.simulator.apply_to(request);

  Dispatcher dispatcher;
  Json document = json_header(request.device);
  Json results = Json::array();
  Json failures = Json::array();
  const std::vector<Task> tasks = plan(options);
  explain_unused_quality(options, tasks);
  const CancelToken cancel = cancel_on_interruption();
  for (const Task& task : tasks) {
    if (cancel.is_cancelled()) break;
    const std::string place =
        tasks.size() == 1 ? "" : std::format("[{}/{}] ", &task - tasks.data() + 1, tasks.size());
    try {
      const auto [report, info] = filter_file(dispatcher, request, task, options, cancel);
      if (results.empty()) explain_device(device_name);
      results.push_back(describe_files(task, info));
      results.back().update(describe(report));
      if (options.json && tasks.size() == 1) continue;
      say(std::format("{}wrote {}: {}", place, task.output.string(), describe_run(report)));
      for (const StepReport& step : report.steps) {
        if (!step.summary.text.empty()) say(task.input.string() + ": " + step.summary.text);
      }
    } catch (const Cancelled&) {
      break;
    } catch (const std::exception& error) {
      say(place + error.what());
      failures.push_back({{"input", task.input.string()}, {"error", error.what()}});
    }
  }
  if (cancel.is_cancelled())
    say(std::format("interrupted with {} of {} written; the rest are untouched", results.size(),
                    tasks.size()));
  if (tasks.size() > 1 && !failures.empty())
    say(std::format("{} of {} failed", failures.size(), tasks.size()));
  document["results"] = results;
  document["failures"] = failures;
  if (options.json) print_json(document);
  return failures.empty();
}

}  // namespace warplens::cli
