// A primitive's plot, in the place of the picture.
#include <implot.h>

#include "gui/panels/panels.hpp"
#include "gui/panels/time_axis.hpp"

namespace warplens::gui {

void draw_plot(const Plot& plot) {
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(scaled(16), scaled(8)));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + scaled(40));  // Under the caption.
  if (ImPlot::BeginPlot("##primitive", {-1, -1}, still_plot)) {
    const auto count = static_cast<int>(plot.values.size());
    const double step = plot.x_extent / count;
    ImPlot::SetupAxes(plot.x_label.c_str(), plot.y_label.c_str());
    ImPlot::SetupAxesLimits(0, plot.x_extent, 0,
                            1.05 * std::max(std::ranges::max(plot.values), 1.0), ImPlotCond_Always);
    ImPlot::SetNextLineStyle(colours::accent);
    ImPlot::SetNextFillStyle(colours::accent);
    if (plot.style == Plot::Style::line) {
      ImPlot::PlotLine("##values", plot.values.data(), count, step);
    } else {
      std::vector<double> middles(count);
      for (int i = 0; i < count; ++i) middles[i] = (i + 0.5) * step;
      const double two_pixels = 2 * plot.x_extent / ImPlot::GetPlotSize().x;
      ImPlot::PlotBars("##values", middles.data(), plot.values.data(), count,
                       std::max(0.85 * step, two_pixels));
    }
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar();
  explain("plot", "");
}

}  // namespace warplens::gui
