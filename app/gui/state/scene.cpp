#include "gui/state/scene.hpp"

#include <algorithm>

#include "engine/resolve.hpp"

namespace warplens::gui {

void Scene::choose_device(Device device) {
  device_ = device;
  if (device.runs_cuda()) return;
  for (auto& [operation, step] : choices_) {
    if (step.version != best_version && find_version(operation, step.version).needs_gpu())
      step.version = best_version;
  }
}

Device Scene::device_for(const Version& version) const {
  return version.needs_gpu() && !device_.is_gpu() ? Device::simulator() : device_;
}

void Scene::adopt(const Step& step) {
  operation_ = step.operation;
  choices() = step;
  // With a stage chosen, the best version is the best that has that stage.
  if (!step.stage_versions.empty())
    choices().version = resolve(step, device_.is_gpu() ? device_ : Device::simulator()).version;
}

void Scene::choose_version(const Version& version) {
  choices().version = version.name;
  choices().block_size = 0;
}

void Scene::choose_stage_version(const std::string& stage, const std::string& version) {
  choices().stage_versions[stage] = version;
}

void Scene::set_argument(const std::string& operation, const std::string& name, Value value) {
  choices_.try_emplace(operation, Step{operation}).first->second.arguments[name] = std::move(value);
}

const Parameter* Scene::dragged_parameter() const {
  const std::vector<Parameter>& parameters = operation().parameters;
  for (const Parameter::Type type : {Parameter::Type::point, Parameter::Type::image}) {
    const auto found = std::ranges::find(parameters, type, &Parameter::type);
    if (found != parameters.end()) return &*found;
  }
  return nullptr;
}

Step Scene::chosen() const {
  const auto found = choices_.find(operation_);
  return found == choices_.end() ? Step{operation_} : found->second;
}

const Version& Scene::version() const {
  if (const std::string name = chosen().version; name != best_version) {
    const Version& named = find_version(operation_, name);
    if (why_not_on(device_for(named), named).empty()) return named;
  }
  return best_version_of(operation_, device_);
}

Step Scene::step_for(const Version& version) const {
  Step step = chosen();
  step.version = version.name;
  step.block_size = 0;
  std::erase_if(step.stage_versions, [&](const auto& choice) {
    return std::ranges::count(version.stage_choices, choice.first) == 0;
  });
  return resolve(step, device_for(version));
}

Step Scene::step() const {
  Step step = step_for(version());
  if (version().allows_block_size(chosen().block_size)) step.block_size = chosen().block_size;
  return step;
}

}  // namespace warplens::gui
