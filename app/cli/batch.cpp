#include <algorithm>
#include <format>

#include "classroom/saved_scene.hpp"
#include "cli/file_batch.hpp"
#include "cli/file_plan.hpp"
#include "cli/user_kernels.hpp"
#include "core/errors.hpp"
#include "engine/resolve.hpp"
#include "user_code/compiler.hpp"

namespace warplens::cli {
namespace {

bool has_no_stand_in(const Step& resolved) {
  const Version& version = find_version(resolved.operation, resolved.version);
  return version.plain || version.user_code;
}

/// A scene that was made on a GPU is still to run where there is none.
Step resolve_or_replace(const Step& step, Device device) {
  if (is_left_to_us(step)) return resolve_but_for_best(step, device);
  Step on_gpu = resolve(step, Device::gpu(0));
  if (has_no_stand_in(on_gpu)) return on_gpu;
  if (why_not_on(device, find_version(step.operation, on_gpu.version)).empty())
    return resolve(step, device);
  Step replacement =
      resolve({step.operation, std::string(best_version), arguments_of(step)}, device);
  say(std::format("{} {} needs a GPU, so {} takes its place; --device sim runs it on the simulator",
                  step.operation, on_gpu.version, replacement.version));
  return replacement;
}

/// Clicks point at eyes of the scene's own picture, and would damage others.
void drop_clicks(Step& step) {
  const auto dropped = std::erase_if(step.arguments, [](const auto& argument) {
    const auto* clicks = std::get_if<Points>(&argument.second);
    return clicks != nullptr && !clicks->empty();
  });
  if (dropped > 0)
    say("the scene's clicks belong to its own picture at its own size, so they are left out here");
}

bool is_only_for_own_picture(const SavedScene& scene, const FileOptions& files) {
  std::error_code missing;
  return scene.work_size == 0 && files.inputs.size() == 1 &&
         std::filesystem::equivalent(files.inputs[0], scene.image, missing);
}

}  // namespace

bool batch(const BatchOptions& options, const std::string& device_name) {
  // Asking for the device starts CUDA, which a small job is spared.
  const int capability = options.allow_code ? target_capability(choose_device(device_name)) : 0;
  SavedScene scene = load_scene_without_picture(
      options.scene, {.allows_all = options.allow_code, .capability = capability});
  if (const std::string& last = scene.chain.back().operation;
      find_operation(last).role != Operation::Role::filter)
    throw Error(
        std::format("{} ends in {}, a primitive that makes no picture", options.scene, last));
  if (!is_only_for_own_picture(scene, options.files))
    std::ranges::for_each(scene.chain, drop_clicks);
  std::string chosen_device = device_for_files(device_name, scene.chain, options.files);
  const Device device = choose_device(chosen_device);
  std::vector<Step> steps;
  steps.reserve(scene.chain.size());
  for (const Step& step : scene.chain) steps.push_back(resolve_or_replace(step, device));
  for (const Step& step : steps) {
    if (is_left_to_us(step) || !has_no_stand_in(step)) continue;
    chosen_device = device_for_named(chosen_device, {step.operation}, {step.version});
    resolve(step, choose_device(chosen_device));  // Throws if that is the CPU.
  }
  if (scene.work_size != 0) {
    say(std::format("each image keeps its own size; the scene's {} is for the window",
                    work_sizes.at(scene.work_size).name));
  }
  if (!scene.layer.empty() && options.files.layer.empty()) {
    say(std::format("each image opens on its colour layer; add --layer for the scene's '{}'",
                    scene.layer));
  }
  scene.files.emplace_back(options.scene);
  return filter_files(steps, chosen_device, options.files, scene.files, [](const Report& report) {
    Json described = Json::array();
    for (const StepReport& step : report.steps) described.push_back(to_json(step));
    return Json{{"steps", described}};
  });
}

}  // namespace warplens::cli
