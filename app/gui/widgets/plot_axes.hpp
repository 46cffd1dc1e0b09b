// What the plots share. Most axes are logarithmic, since the times on one chart can lie a million
// times apart.
#pragma once

#include <implot.h>

#include <string>
#include <vector>

namespace warplens::gui {

inline constexpr ImPlotFlags still_plot =
    ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame;

struct Ticks {
  std::vector<double> places;
  std::vector<std::string> labels;

  void add(double place, std::string label) {
    places.push_back(place);
    labels.push_back(std::move(label));
  }
};

void setup_log_axis(ImAxis axis, double least, double most, const Ticks& ticks);

/// An axis of names, which stand at 0, 1, 2 and so on.
void setup_named_axis(ImAxis axis, const std::vector<std::string>& names);

/// Whole powers of ten of microseconds.
struct Decades {
  int first = 0;
  int last = 1;

  static Decades around(double shortest, double longest);
  /// From 0 to 1 along the axis.
  [[nodiscard]] float position(double microseconds) const;
};

/// Sets up a plot's vertical axis. `headroom` is the share of its height to leave free at the top.
void setup_time_axis(Decades decades, double headroom);

}  // namespace warplens::gui
