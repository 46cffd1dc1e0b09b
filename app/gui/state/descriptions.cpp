#include "gui/state/descriptions.hpp"

#include <format>

#include "engine/gpus.hpp"

namespace warplens::gui {

std::string describe_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps)
    text += std::format("{}{} {}", text.empty() ? "" : " → ", step.operation, step.version);
  return text;
}

std::string describe_origin(std::span<const StepReport> run) {
  std::string where;
  for (const StepReport& step : run) {
    const std::string name = device_name(step.device);
    if (where.find(name) == std::string::npos)
      where += (where.empty() ? "Measured: " : " and ") + name;
  }
  return std::format("{}, {}×{}", run[0].simulated ? "Simulated" : where, run[0].size.width,
                     run[0].size.height);
}

}  // namespace warplens::gui
