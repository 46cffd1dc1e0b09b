#include "worker/fastest_version.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "engine/compare.hpp"
#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "engine/step_images.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

constexpr int fastest_versions_format = 1;

/// Sides count by their powers of two. Of the settings, only those count that shape the work.
std::string describe_workload(const Step& step, Size size) {
  const auto rounded_side = [](unsigned side) { return std::bit_ceil(side); };
  std::string text = std::format("{} up to {}x{}", step.operation, rounded_side(size.width),
                                 rounded_side(size.height));
  for (const auto& [name, value] : find_operation(step.operation).complete(step.arguments)) {
    if (const auto* image = std::get_if<Image>(&value)) {
      text += std::format(", {} {}x{}", name, image->size().width, image->size().height);
    } else if (std::holds_alternative<int>(value) || std::holds_alternative<std::string>(value)) {
      text += std::format(", {} {}", name, to_string(value));
    }
  }
  return text;
}

/// Such as "libcuda.so.580.65.06". NVML would tell the version too, but is slow to start.
std::string name_of_driver_library() {
  const std::unique_ptr<void, int (*)(void*)> driver(
      dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), dlclose);
  const link_map* library = nullptr;
  if (!driver || dlinfo(driver.get(), RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0)
    return "";
  std::error_code unreadable;
  return std::filesystem::canonical(library->l_name, unreadable).filename();
}

std::filesystem::path file_for_card(Device gpu) {
  const std::filesystem::path cache = xdg_folder("XDG_CACHE_HOME", ".cache");
  std::string name = std::format("{}, CUDA {}, {}, {}.json", device_name(gpu), survey_gpus().driver,
                                 name_of_driver_library(), WARPLENS_VERSION);
  std::ranges::replace(name, '/', '-');
  return cache.empty() ? cache : cache / "fastest" / name;
}

bool has_same_outputs(const StepReport& one, const StepReport& top) {
  const std::vector<Image> actual = on_host(one.outputs);
  const std::vector<Image> expected = on_host(top.outputs);
  for (size_t i = 0; i < expected.size(); ++i) {
    if (find_mismatch(actual[i], expected[i], top.version().tolerance(i))) return false;
  }
  return true;
}

}  // namespace

std::string measure_fastest_version(Runner& runner, const Request& request,
                                    const CancelToken& cancel) {
  constexpr double clear_margin = 0.9;
  constexpr double hopeless = 2;
  const Step& step = request.steps.at(0);
  const Version* highest = &best_version_of(step.operation, request.device, step.arguments);
  Request trial{.input = request.input,
                .device = request.device,
                .steps = {step},
                .timing = {.samples = 5, .budget = Seconds(0.02), .cold_cache = false}};
  std::optional<StepReport> top;
  std::string fastest = highest->name;
  double shortest = 0;
  for (const Version& version : versions_of(step.operation) | std::views::reverse) {
    if (version.kind != Version::Kind::cuda || version.user_code || version.rung > highest->rung ||
        !version.computes(step.arguments))
      continue;
    trial.steps[0].version = version.name;
    const Report report = runner.run(trial, cancel);
    cancel.throw_if_cancelled();
    if (report.status == Report::Status::failed && !top)
      throw RunFailure(report.failure, report.message);
    if (!report.done()) continue;
    const double time = report.steps[0].total.median();
    if (!top || (time < clear_margin * shortest && has_same_outputs(report.steps[0], *top))) {
      fastest = version.name;
      shortest = time;
    }
    if (!top) top = report.steps[0];
    if (time > hopeless * shortest) break;
  }
  return fastest;
}

FastestVersions* FastestVersions::of(Device device) {
  static std::mutex mutex;
  static std::map<Device, FastestVersions> cards;
  if (!device.is_local_gpu() || sim::find_control() != nullptr ||
      std::ssize(survey_gpus().gpus) <= device.ordinal())
    return nullptr;
  const std::scoped_lock lock(mutex);
  if (!cards.contains(device)) cards.try_emplace(device, file_for_card(device));
  return &cards.at(device);
}

FastestVersions::FastestVersions(std::filesystem::path file) : file_(std::move(file)) {
  try {
    const auto stored = nlohmann::json::parse(read_file(file_));
    if (stored.at("format") == fastest_versions_format) stored.at("fastest").get_to(winners_);
  } catch (const std::exception&) {
    winners_.clear();
  }
}

std::optional<std::string> FastestVersions::find(const Step& step, Size size) const {
  const std::scoped_lock lock(mutex_);
  const auto winner = winners_.find(describe_workload(step, size));
  if (winner == winners_.end()) return {};
  const auto is_winner = [&](const Version& version) {
    return version.name == winner->second && version.kind == Version::Kind::cuda;
  };
  return std::ranges::any_of(versions_of(step.operation), is_winner) ? std::optional(winner->second)
                                                                     : std::nullopt;
}

void FastestVersions::add(const Step& step, Size size, const std::string& version) {
  const std::scoped_lock lock(mutex_);
  winners_[describe_workload(step, size)] = version;
  try {
    create_directories(file_.parent_path());
    write_file_atomically(
        file_, nlohmann::json{{"format", fastest_versions_format}, {"fastest", winners_}}.dump(1));
  } catch (const std::exception&) {
    return;  // This run still knows the winner.
  }
}

}  // namespace warplens
