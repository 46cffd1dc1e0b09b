// Every version of the filter, side by side.
#include <cmath>
#include <format>

#include "cards/chosen_card.hpp"
#include "gui/panels/chart_export.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/drawing.hpp"
#include "gui/widgets/plot_axes.hpp"

namespace warplens::gui {
namespace {

using Entry = Comparison::Entry;

/// In the middle of a column that has no bar.
void draw_reason(const Entry& entry, ImVec2 foot, float width) {
  std::string words = are_details_hidden() ? "not timed" : entry.why_not;
  if (entry.waiting) words = "waiting…";
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, width);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, foot - ImVec2(size.x / 2, size.y + scaled(8)),
                                      ImGui::GetColorU32(colours::dim), words.c_str(), nullptr,
                                      width);
}

void draw_bar(const Entry& entry, double column, double floor, double fastest) {
  const ImVec2 foot = ImPlot::PlotToPixels(column, floor);
  const float width = ImPlot::PlotToPixels(column + 1, floor).x - foot.x;
  if (entry.microseconds() == 0) {
    draw_reason(entry, foot, width * 0.9F);
    return;
  }
  const double time = entry.microseconds();
  const ImVec2 top = ImPlot::PlotToPixels(column, time);
  const ImVec2 half(std::min(width * 0.3F, scaled(50)), 0);
  const bool is_predicted = entry.report && entry.report->is_prediction;
  const ImVec4 colour = entry.is_ranked() ? colours::of(entry.version->kind) : colours::bad;
  if (is_predicted) {
    draw_predicted_bar(top - half, foot + half, colour);
  } else {
    const float opacity = entry.report && !entry.is_stale ? 1 : 0.2F;
    fill_rectangle({top - half, foot + half}, colours::faded(colour, opacity));
    outline_rectangle({top - half, foot + half}, colour, 1.5F);
  }

  const double ratio = time / fastest;
  std::string rank = std::format("{:.{}f}×", ratio, ratio < 1.1 ? 2 : int{ratio < 10});
  if (width_of("0000× slower") < width) rank += " slower";
  if (ratio == 1) rank = "fastest";
  if (entry.is_stale) rank = "stale";
  if (entry.report && !entry.is_ranked()) {
    rank = entry.report->verdict.state == Verdict::State::differs ? "wrong" : "not checked";
  }
  text_at(top - ImVec2(0, scaled(2)), {0.5F, 1}, rank, ratio == 1 ? colours::good : colours::dim);
  const float above_rank = ImGui::GetFontSize() + scaled(1);
  const FontScope font(FontScope::body, FontScope::Weight::bold);
  text_at(top - ImVec2(0, above_rank), {0.5F, 1},
          is_predicted ? format_prediction(time) : format_time(time));
}

void draw_bars_of(const std::vector<Entry>& entries) {
  double fastest = INFINITY;
  double shortest = INFINITY;
  double longest = 0;
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    names.push_back(entry.version->name);
    if (entry.microseconds() == 0) continue;
    shortest = std::min(shortest, entry.microseconds());
    longest = std::max(longest, entry.microseconds());
    if (entry.is_ranked() && !entry.is_stale) fastest = std::min(fastest, entry.microseconds());
  }
  const Decades decades = longest > 0 ? Decades::around(shortest, longest) : Decades{1, 4};
  const auto count = static_cast<int>(entries.size());

  const FontScope font(FontScope::small);
  const float room_for_labels = std::min(scaled(46) / ImGui::GetContentRegionAvail().y, 0.5F);
  if (!ImPlot::BeginPlot("##comparison", {-1, -1}, still_plot)) return;
  setup_time_axis(decades, room_for_labels);
  setup_named_axis(ImAxis_X1, names);
  ImPlot::PushPlotClipRect();
  for (int i = 0; i < count; ++i) draw_bar(entries[i], i, std::pow(10.0, decades.first), fastest);
  ImPlot::PopPlotClipRect();
  ImPlot::EndPlot();
}

/// Empty where all the times were measured.
std::string describe_kinds_of_bar(const std::vector<Entry>& entries) {
  std::string predicted;
  std::string measured;
  std::string recorded;
  std::string rough;
  for (const Entry& entry : entries) {
    if (entry.report && entry.report->is_prediction && entry.report->simulated) {
      const std::string card = predicted_card(*entry.report);
      if (!summarise_predictions(entry.report->simulated->seen.launches).caveats.empty())
        rough += (rough.empty() ? " These predictions are rough: " : ", ") + entry.version->name;
      predicted =
          std::format("Striped bars are predicted for {}{}, at {}×{}.", cards::with_article(card),
                      is_calibrated(card) ? "" : " (not calibrated)", entry.report->size.width,
                      entry.report->size.height);
    }
    if (entry.report && !entry.report->is_prediction)
      measured = " Solid bars were measured on this CPU.";
    if (entry.recorded_microseconds > 0)
      recorded = " The hollow bar was recorded on an " + entry.recorded_on + '.';
  }
  return predicted + (predicted.empty() ? "" : measured) + recorded +
         (rough.empty() ? "" : rough + '.');
}

ExportedChart export_comparison(const std::vector<Entry>& entries) {
  ExportedChart chart{"Versions of " + entries[0].version->operation,
                      "",
                      {{"version", "kind", "microseconds", "verdict", "origin"}},
                      [entries] { draw_bars_of(entries); }};
  for (const Entry& entry : entries) {
    if (entry.microseconds() == 0) continue;
    std::string origin;
    if (entry.report) {
      chart.origin = origin = describe_origin(*entry.report);
    } else {
      origin = "Recorded: " + entry.recorded_on;
    }
    chart.table.rows.push_back(
        {entry.version->name, std::string(to_string(entry.version->kind)), entry.microseconds(),
         entry.is_ranked() && !entry.is_stale ? "right" : "not ranked", origin});
  }
  if (const std::string kinds = describe_kinds_of_bar(entries); !kinds.empty())
    chart.origin = kinds;
  return chart;
}

}  // namespace

void draw_comparison(const Runs& runs) {
  std::vector<Entry> entries = runs.comparison().entries();
  for (Entry& entry : entries) entry.is_stale = entry.report && runs.is_stale(entry.report->step);
  if (const std::string kinds = describe_kinds_of_bar(entries); !kinds.empty()) {
    const FontScope font(FontScope::small);
    wrapped_text(kinds, colours::predicted);
    mark("predicted");
  }
  if (!entries.empty()) {
    draw_bars_of(entries);
    explain("comparison",
            "The median of up to 15 runs, each version at its own block size. Each "
            "line of the scale is ten times the last. Only a version whose result is right gets a "
            "rank.");
    offer_export([&] { return export_comparison(entries); });
    return;
  }
  const ImVec2 middle = ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail() / 2;
  text_at(middle, {0.5F, 0.5F}, "Press C to check and time every version with these settings.",
          colours::dim);
}

}  // namespace warplens::gui
