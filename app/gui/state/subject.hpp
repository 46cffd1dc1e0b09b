#pragma once

#include <format>

#include "engine/report.hpp"

namespace warplens::gui {

/// The run on screen, as it can be run again.
struct Subject {
  Image input;  ///< On the host, and reduced if the simulator reduced it.
  Step step;
  Device device;

  [[nodiscard]] const Version& version() const {
    return find_version(step.operation, step.version);
  }
  [[nodiscard]] Request request() const {
    return {.input = input, .device = device, .steps = {step}};
  }

  /// On the simulator, within a second or two.
  [[nodiscard]] Request simulated_request() const {
    Request simulated = request();
    simulated.device = Device::simulator();
    simulated.simulation.checks = false;
    if (!device.is_simulator()) simulated.reduce_to_take = Seconds(2);
    return simulated;
  }

  /// On the simulator, naming its launches and running none: it follows a block that no grid has.
  [[nodiscard]] Request dry_request() const {
    Request dry = request();
    dry.device = Device::simulator();
    dry.simulation.follow = {0, {UINT32_MAX, 0, 0}};
    return dry;
  }

  /// Equal for two subjects whose operation does the same work.
  [[nodiscard]] std::string work_key() const {
    std::string text = std::format("{} {} {}", input.id(), device.ordinal, step.operation);
    for (const auto& [name, value] : step.arguments) {
      const auto* image = std::get_if<Image>(&value);
      text += ' ' + (image == nullptr ? to_string(value) : std::to_string(image->id()));
    }
    return text;
  }

  [[nodiscard]] std::string key() const {
    std::string text =
        std::format("{} {} {} {}", work_key(), step.version, step.revision, step.block_size);
    for (const auto& [stage, chosen] : step.stage_versions) text += ' ' + chosen;
    return text;
  }
};

}  // namespace warplens::gui
