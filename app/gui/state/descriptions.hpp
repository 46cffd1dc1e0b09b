#pragma once

#include <span>

#include "engine/report.hpp"

namespace warplens::gui {

/// "tonemap fused → blur tensor".
std::string describe_steps(const std::vector<Step>& steps);

/// Where it ran: "NVIDIA H200", or "CPU, 8 threads".
std::string describe_device(const StepReport& report);

/// "Measured: NVIDIA H200, 3840×2160", or "Simulated, 600×400".
std::string describe_origin(std::span<const StepReport> run);
inline std::string describe_origin(const StepReport& step) { return describe_origin({&step, 1}); }

/// The name of the card, or nothing for a report with no prediction.
std::string predicted_card(const StepReport& report);
/// "Predicted for an H100".
std::string describe_prediction(const StepReport& report);

}  // namespace warplens::gui
