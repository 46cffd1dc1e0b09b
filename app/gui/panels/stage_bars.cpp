// A bar for each stage of a run, or for each step of a chain.
#include <cmath>

#include "gui/panels/chart_export.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/drawing.hpp"
#include "gui/widgets/plot_axes.hpp"

namespace warplens::gui {
namespace {

/// Returns the height of a row.
float draw_stages(const std::vector<TimingHistory::Stage>& stages, bool are_predicted) {
  double longest = 0;
  float names = scaled(60);
  for (const auto& stage : stages) {
    longest = std::max(longest, stage.times.median());
    names = std::max(names, width_of(stage.name) + scaled(8));
  }
  const Decades decades = Decades::around(1, are_predicted ? longest : std::max(longest, 50'000.0));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float left = corner.x + names;
  const float width = room.x - names - scaled(are_predicted ? 82 : 68);
  const float row_height = std::min((room.y - scaled(20)) / static_cast<float>(stages.size()),
                                    std::max(scaled(34), room.y / 6));
  const float bottom = corner.y + row_height * static_cast<float>(stages.size());
  ImDrawList& drawing = *ImGui::GetWindowDrawList();

  float free_from = 0;
  for (int power = decades.first; power <= decades.last; ++power) {
    const FontScope tick_font(FontScope::small);
    const double time = std::pow(10.0, power);
    const float x = std::round(left + width * decades.position(time));
    drawing.AddLine({x, corner.y}, {x, bottom}, ImGui::GetColorU32(colours::line));
    const bool crowded = width / static_cast<float>(decades.last - decades.first) < scaled(50);
    const std::string label = format_round_time(time);
    if ((crowded && power % 3 != 0) || x - width_of(label) / 2 < free_from) continue;
    text_at({x, bottom + scaled(2)}, {0.5F, 0}, label, colours::dim);
    free_from = x + width_of(label) / 2 + scaled(10);
  }
  const FontScope font(std::clamp(std::floor(row_height / scaled(1)), 10.0F,
                                  are_predicted ? FontScope::small : FontScope::body));
  float middle = corner.y + row_height / 2;
  for (const auto& stage : stages) {
    const double time = stage.times.median();
    const ImVec4 ink = stage.version != nullptr ? colours::text : colours::dim;
    text_at({corner.x, middle}, {0, 0.5F}, stage.name, ink);
    const ImVec2 min{left, middle - row_height * 0.3F};
    const ImVec2 max{left + std::max(width * decades.position(time), scaled(2)),
                     middle + row_height * 0.3F};
    const ImVec4 colour =
        stage.version != nullptr ? colours::of(stage.version->kind) : colours::slate;
    if (are_predicted) {
      draw_predicted_bar(min, max, colour);
    } else {
      fill_rectangle({min, max}, colour, 2);
    }
    text_at({corner.x + room.x, middle}, {1, 0.5F},
            are_predicted ? format_prediction(time) : format_time(time), ink);
    middle += row_height;
  }
  return row_height;
}

ExportedChart export_stages(const Runs& runs) {
  const std::vector<TimingHistory::Stage> stages = runs.stages();
  const std::vector<StepReport> predicted =
      runs.is_simulated() ? runs.predicted_run() : std::vector<StepReport>();
  ExportedChart chart{
      "Stages of " + describe_steps(runs.asked_steps()),
      describe_origin(predicted.empty() ? runs.run() : predicted),
      {{"stage", "kind", "microseconds", "spread", "runs"}},
      [stages, are_predicted = runs.is_simulated()] { draw_stages(stages, are_predicted); }};
  for (const auto& stage : stages) {
    chart.table.rows.push_back({stage.name, stage.version == nullptr ? "carrying" : "version",
                                stage.times.median(), stage.times.spread(),
                                static_cast<double>(stage.times.values.size())});
  }
  return chart;
}

}  // namespace

void draw_stage_bars(const Runs& runs, Chain& chain, Navigation& navigation) {
  const std::vector<TimingHistory::Stage> stages = runs.stages();
  if (stages.empty()) return;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float row_height = draw_stages(stages, runs.is_simulated());
  if (ImGui::InvisibleButton("stages", {std::max(room.x, 1.0F), std::max(room.y, 1.0F)})) {
    const auto index =
        static_cast<size_t>(std::max(ImGui::GetMousePos().y - corner.y, 0.0F) / row_height);
    if (index < stages.size() && stages[index].version != nullptr) {
      chain.select(std::min(stages[index].step, chain.length() - 1));
      navigation.page = Page::inside;
      navigation.stage = stages[index].name;
    }
  }
  explain(
      "stages",
      "The time of each stage, on a scale where each line is ten times the last. The coloured "
      "stages are the version's own, and the grey ones carry the picture to it and to the screen. "
      "Click a coloured one to see what it produced.");
  offer_export([&] { return export_stages(runs); });
}

}  // namespace warplens::gui
