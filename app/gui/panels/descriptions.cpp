#include <format>

#include "engine/gpus.hpp"
#include "gui/panels/panels.hpp"

namespace warplens::gui {

std::string describe_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps)
    text += std::format("{}{} {}", text.empty() ? "" : " → ", step.operation, step.version);
  return text;
}

std::string describe_origin(const StepReport& report) {
  return std::format("{}, {}×{}",
                     report.simulated ? "Simulated" : "Measured: " + device_name(report.device),
                     report.size.width, report.size.height);
}

}  // namespace warplens::gui
