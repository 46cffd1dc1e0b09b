// An illustration's plot, in the place of a picture.
#include <implot.h>

#include "gui/panels/chart_export.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/plot_axes.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_plot_bars(const Plot& plot, double step) {
  ImPlot::PushPlotClipRect();
  for (const bool marked : {false, true}) {
    for (size_t i = 0; i < plot.values.size(); ++i) {
      if ((i < plot.marked.size() && plot.marked[i]) != marked) continue;
      const double left = plot.x_start + (static_cast<double>(i) + 0.08) * step;
      const ImVec2 top = ImPlot::PlotToPixels(left, plot.values[i]);
      const ImVec2 foot =
          ImPlot::PlotToPixels(left + 0.84 * step, plot.lows.empty() ? 0 : plot.lows[i]);
      // A range of one value is still to be seen.
      const float least_height = plot.lows.empty() ? 0 : 2;
      ImPlot::GetPlotDrawList()->AddRectFilled(
          top, {std::max(foot.x, top.x + 2), std::max(foot.y, top.y + least_height)},
          ImGui::GetColorU32(marked ? colours::warm : colours::accent));
    }
  }
  ImPlot::PopPlotClipRect();
}

void draw_plot_alone(const Plot& plot) {
  const bool has_room_for_label = width_of(plot.y_label) < ImGui::GetContentRegionAvail().y;
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(scaled(28), scaled(8)));
  if (!plot.values.empty() && ImPlot::BeginPlot("##primitive", {-1, -1}, still_plot)) {
    const auto count = static_cast<int>(plot.values.size());
    const double step = plot.x_extent / count;
    const double most = std::ranges::max(plot.values);
    ImPlot::SetupAxes(plot.x_label.c_str(), has_room_for_label ? plot.y_label.c_str() : nullptr);
    ImPlot::SetupAxesLimits(plot.x_start, plot.x_start + plot.x_extent, 0,
                            most > 0 ? 1.05 * most : 1, ImPlotCond_Always);
    if (plot.style == Plot::Style::line) {
      ImPlot::SetNextLineStyle(colours::accent);
      ImPlot::PlotLine("##values", plot.values.data(), count, step, plot.x_start);
    } else {
      draw_plot_bars(plot, step);
    }
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar();
}

Table table_of(const Plot& plot) {
  Table table{{plot.x_label, plot.y_label}};
  if (!plot.lows.empty()) table.columns.emplace_back("down to");
  if (!plot.marked.empty()) table.columns.emplace_back("marked");
  const double step = plot.x_extent / static_cast<double>(plot.values.size());
  for (size_t i = 0; i < plot.values.size(); ++i) {
    table.rows.push_back({plot.x_start + static_cast<double>(i) * step, double{plot.values[i]}});
    if (!plot.lows.empty()) table.rows.back().emplace_back(double{plot.lows[i]});
    if (!plot.marked.empty())
      table.rows.back().emplace_back(i < plot.marked.size() && plot.marked[i] ? 1.0 : 0.0);
  }
  return table;
}

}  // namespace

void draw_plot(const Plot& plot, const std::string& title, const std::string& origin) {
  draw_plot_alone(plot);
  mark("plot");
  offer_export([&] {
    return ExportedChart{title, origin, table_of(plot), [plot] { draw_plot_alone(plot); }};
  });
}

}  // namespace warplens::gui
