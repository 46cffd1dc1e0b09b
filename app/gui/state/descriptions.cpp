#include "gui/state/descriptions.hpp"

#include <format>

#include "cards/chosen_card.hpp"
#include "engine/gpus.hpp"

namespace warplens::gui {

std::string describe_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps)
    text += std::format("{}{} {}", text.empty() ? "" : " → ", step.operation, step.version);
  return text;
}

std::string predicted_card(const StepReport& report) {
  return report.simulated && report.simulated->predicted ? report.simulated->predicted->card : "";
}

std::string describe_prediction(const StepReport& report) {
  return "Predicted for " + cards::with_article(predicted_card(report));
}

std::string describe_device(const StepReport& report) {
  return report.step.version == "cpu-serial" ? "CPU, 1 thread" : device_name(report.device);
}

std::string describe_origin(std::span<const StepReport> run) {
  if (run[0].is_prediction) {
    return std::format("{}, {}×{}", describe_prediction(run[0]), run[0].size.width,
                       run[0].size.height);
  }
  std::string where;
  for (const StepReport& step : run) {
    const std::string name = describe_device(step);
    if (where.find(name) == std::string::npos)
      where += (where.empty() ? "Measured: " : " and ") + name;
  }
  return std::format("{}, {}×{}", run[0].simulated ? "Simulated" : where, run[0].size.width,
                     run[0].size.height);
}

}  // namespace warplens::gui
