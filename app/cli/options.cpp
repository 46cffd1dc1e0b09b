#include "cli/options.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "classroom/settings.hpp"
#include "core/errors.hpp"
#include "engine/gpus.hpp"
#include "engine/remote_gpus.hpp"
#include "engine/resolve.hpp"
#include "worker/remote_worker.hpp"

namespace warplens::cli {
namespace {

std::pair<std::string, std::string> split_setting(std::string_view setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw UsageError(std::format("--set takes KEY=VALUE, not '{}'", setting));
  }
  return {std::string(setting.substr(0, equals)), std::string(setting.substr(equals + 1))};
}

bool is_image_parameter(const std::string& operation, const std::string& key) {
  return !is_stage_of(operation, key) &&
         find_operation(operation).parameter(key).type == Parameter::Type::image;
}

}  // namespace

Device choose_device(const std::string& name) {
  if (name == "cpu" || name == "sim") return GpuSurvey().choose(name);  // The driver can sleep.
  if (!name.starts_with(remote_prefix)) return survey_gpus().choose(name);
  const Device remote = GpuSurvey().choose(name);
  remote_program() = load_settings().remote_command;
  RemoteWorker::shared(remote).connect();
  return remote;
}

void explain_device(const std::string& name) {
  if (name == "auto" && !survey_gpus().why_none.empty())
    say("using the CPU: " + survey_gpus().why_none);
}

Image load_and_warn(const std::string& file) {
  const LoadedImage loaded = load_image_with_info(file);
  for (const std::string& warning : loaded.info.warnings) say(std::format("{}: {}", file, warning));
  return loaded.image;
}

Size parse_size(const std::string& text) {
  Size size;
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, size.width).ptr;
  if (*cross != 'x' || std::from_chars(cross + 1, end, size.height).ptr != end || size.width < 1 ||
      size.height < 1 || size.area() > max_pixels || std::max(size.width, size.height) > max_side) {
    throw UsageError(
        std::format("a size is WIDTHxHEIGHT, from 1x1 to {}, not '{}'", describe_limits(), text));
  }
  return size;
}

std::vector<const Operation*> select_operations(const std::vector<std::string>& names) {
  std::vector<const Operation*> selected;
  selected.reserve(names.size());
  for (const std::string& name : names) selected.push_back(&find_operation(name));
  return names.empty() ? all_operations() : selected;
}

std::vector<const Version*> select_versions(const Operation& operation,
                                            const std::vector<std::string>& names, Device device,
                                            const Arguments& arguments) {
  const Version* best = &best_version_of(operation.name, device, arguments);
  std::vector<const Version*> selected;
  for (const Version& version : versions_of(operation.name)) {
    if (names.empty() || std::ranges::count(names, version.name) > 0 ||
        (&version == best && std::ranges::count(names, best_version) > 0)) {
      selected.push_back(&version);
    }
  }
  return selected;
}

void expect_versions(const std::vector<const Operation*>& selected,
                     const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const bool known = std::ranges::any_of(selected, [&](const Operation* operation) {
      return !select_versions(*operation, {name}, Device::cpu()).empty();
    });
    if (known) continue;
    if (selected.size() == 1) find_version(selected[0]->name, name);  // Throws, with the choices.
    throw UsageError(std::format("unknown version '{}'; `warplens list` names them all", name));
  }
}

bool takes_setting(const Operation& operation, std::string_view setting) {
  const std::string key = split_setting(setting).first;
  return is_stage_of(operation.name, key) ||
         std::ranges::count(operation.parameters, key, &Parameter::name) > 0;
}

std::vector<std::filesystem::path> files_named_by(const std::string& operation,
                                                  const StepOptions& options) {
  std::vector<std::filesystem::path> files;
  for (const std::string& setting : options.settings) {
    const auto [key, text] = split_setting(setting);
    if (is_image_parameter(operation, key) && text != "none") files.emplace_back(text);
  }
  return files;
}

Step make_step(const std::string& operation, const StepOptions& options) {
  const Operation& described = find_operation(operation);
  Step step{.operation = operation, .version = options.version, .block_size = options.block_size};
  for (const std::string& setting : options.settings) {
    const auto [key, text] = split_setting(setting);
    if (is_image_parameter(operation, key)) {
      step.arguments[key] = text == "none" ? Image() : load_and_warn(text);
    } else {
      set_from_text(step, key, text);
    }
  }
  const std::string method = described.method_of(step.arguments);
  for (const auto& [name, value] : step.arguments) {
    if (!described.parameter(name).applies_to(method))
      say(std::format("{} has no effect with method={}", name, method));
  }
  return step;
}

}  // namespace warplens::cli
