// A logarithmic axis of time, since the times on one chart can lie a million times apart.
#pragma once

#include <implot.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "gui/widgets.hpp"

namespace warplens::gui {

/// Whole powers of ten of microseconds.
struct Decades {
  int first = 0;
  int last = 1;

  static Decades around(double shortest, double longest) {
    const int first = static_cast<int>(std::floor(std::log10(std::max(shortest / 1.25, 1.0))));
    return {first, std::max(static_cast<int>(std::ceil(std::log10(std::max(longest * 1.1, 1.0)))),
                            first + 1)};
  }

  /// From 0 to 1 along the axis.
  [[nodiscard]] float position(double microseconds) const {
    return static_cast<float>(
        std::clamp((std::log10(microseconds) - first) / (last - first), 0.0, 1.0));
  }
};

/// Sets up a plot's vertical axis. `headroom` is the share of its height to leave free at the top.
inline void setup_time_axis(Decades decades, double headroom = 0) {
  std::vector<double> ticks;
  std::vector<std::string> labels;
  for (int power = decades.first; power <= decades.last; ++power) {
    ticks.push_back(std::pow(10.0, power));
    labels.push_back(format_round_time(ticks.back()));
  }
  std::vector<const char*> pointers(labels.size());
  std::ranges::transform(labels, pointers.begin(), &std::string::c_str);
  const double top = decades.first + (decades.last - decades.first) / (1 - headroom);
  ImPlot::SetupAxis(ImAxis_Y1, nullptr, ImPlotAxisFlags_NoHighlight);
  ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  ImPlot::SetupAxisLimits(ImAxis_Y1, ticks.front(), std::pow(10.0, top), ImPlotCond_Always);
  ImPlot::SetupAxisTicks(ImAxis_Y1, ticks.data(), static_cast<int>(ticks.size()), pointers.data());
}

inline constexpr ImPlotFlags still_plot =
    ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame;

}  // namespace warplens::gui
