#pragma once

#include <span>

#include "engine/report.hpp"

namespace warplens::gui {

/// "tonemap fused → blur tensor".
std::string describe_steps(const std::vector<Step>& steps);

/// "Measured: NVIDIA H200, 3840×2160", or "Simulated, 600×400".
std::string describe_origin(std::span<const StepReport> run);
inline std::string describe_origin(const StepReport& step) { return describe_origin({&step, 1}); }

}  // namespace warplens::gui
