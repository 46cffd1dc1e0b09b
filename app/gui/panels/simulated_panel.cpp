// In place of the timing, for a run on the simulator: its predicted times and its counts.
#include <format>
#include <ranges>

#include "classroom/quantities.hpp"
#include "engine/resolve.hpp"
#include "gui/panels/chart_export.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

void draw_summary(const Runs& runs, const StepReport& report, const Simulated& simulated,
                  Navigation& navigation) {
  draw_predicted_time(runs);
  const FontScope font(FontScope::small);
  draw_verdict(runs, navigation);
  draw_findings(simulated.seen.findings, navigation);
  draw_printed_count(runs, navigation);
  const std::vector<StepReport> predicted = runs.predicted_run();
  draw_launches(predicted.size() == 1 ? predicted[0] : report);
  if (const std::optional<Size>& whole = simulated.downscaled_from) {
    text(std::format("Shown at {}×{} for now", report.size.width, report.size.height),
         colours::simulated);
    explain("reduced",
            std::format("The picture and the counts are of a reduced copy, until the simulator has "
                        "run all of {}×{}. The prediction is for the whole picture.",
                        whole->width, whole->height));
  } else if (!predicted.empty() && predicted[0].size.area() < 1'000'000) {
    text("Too small to fill a GPU: try 4K.", colours::warm);
  }
}

void draw_cell(const std::string& words, ImVec4 colour) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of(words));
  text(words, colour);
}

/// The versions of an operation that have run, with their counts.
struct Ladder {
  struct Rung {
    const Version* version = nullptr;
    std::vector<double> counts = {};  ///< One for each of `counted_quantities`.
    double predicted_microseconds = 0;
    bool is_stale = false;
  };

  std::vector<Rung> rungs;
  const Version* shown = nullptr;
  std::string prediction_origin = {};
};

auto counted_quantities() {
  return quantities() | std::views::filter([](const Quantity& quantity) {
           return quantity.source == Quantity::Source::simulator;
         });
}

Ladder ladder_of(const Runs& runs, HiddenAnswers hidden, size_t index) {
  const StepReport& report = runs.run()[index];
  const Step& asked = runs.asked_steps().at(index);
  Ladder ladder{{}, &report.version()};
  for (const Version& version : versions_of(asked.operation)) {
    if (!version.needs_gpu() || !why_not_on(Device::simulator(), version).empty()) continue;
    const auto is_this_rung = [&](const Step& step) {
      return step.operation == asked.operation && step.version == version.name &&
             step.arguments == asked.arguments;
    };
    const StepReport* run =
        runs.counts().newest(std::span(runs.asked_steps()).first(index), is_this_rung);
    if (run == nullptr) continue;
    if (hidden == HiddenAnswers::asking && version.name != ladder.shown->name) continue;
    Ladder::Rung& rung = ladder.rungs.emplace_back(&version);
    if (const Predictions::Entry* entry = runs.predictions().newest(is_this_rung);
        entry != nullptr && entry->report) {
      rung.predicted_microseconds = entry->report->total.median();
      ladder.prediction_origin = describe_origin({&*entry->report, 1});
    }
    rung.is_stale = runs.is_stale(run->step);
    for (const Quantity& quantity : counted_quantities()) rung.counts.push_back(quantity.of(*run));
  }
  return ladder;
}

void draw_rung(const Ladder::Rung& rung, bool is_shown, int columns) {
  const ImVec4 ink = is_shown ? colours::text : colours::dim;
  ImGui::TableNextColumn();
  text(rung.version->name, is_shown ? colours::of(rung.version->kind) : ink);
  for (int i = 0; i < columns; ++i) draw_cell(three_figures(rung.counts.at(i)), ink);
  if (rung.predicted_microseconds > 0 && !rung.is_stale) {
    draw_cell(format_prediction(rung.predicted_microseconds), colours::predicted);
  } else {
    draw_cell(rung.is_stale ? "stale" : "", colours::warm);
  }
}

void draw_ladder(const Ladder& ladder) {
  const FontScope font(FontScope::small);
  const auto columns = static_cast<int>(std::ranges::distance(counted_quantities()));
  ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, scaled(1));
  if (ImGui::BeginTable("ladder", columns + 2, ImGuiTableFlags_BordersInnerH)) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, width_of("shared-tile"));
    for (const Quantity& quantity : counted_quantities())
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, width_of(quantity.name));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, width_of("predicted"));
    ImGui::TableNextColumn();
    text("per pixel", colours::dim);
    for (const Quantity& quantity : counted_quantities()) {
      draw_cell(quantity.name, colours::dim);
      explain(std::format("count/{}", quantity.name), quantity.meaning);
    }
    draw_cell("predicted", colours::predicted);
    for (const Ladder::Rung& rung : ladder.rungs) {
      draw_rung(rung, rung.version->name == ladder.shown->name, columns);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

ExportedChart export_ladder(const Ladder& ladder) {
  ExportedChart chart{"Counts of " + ladder.shown->operation,
                      "Counts simulated. " + ladder.prediction_origin,
                      {{"version"}},
                      [ladder] { draw_ladder(ladder); }};
  for (const Quantity& quantity : counted_quantities())
    chart.table.columns.emplace_back(quantity.name);
  chart.table.columns.emplace_back("predicted microseconds");
  for (const Ladder::Rung& rung : ladder.rungs) {
    auto& cells = chart.table.rows.emplace_back(1, rung.version->name);
    cells.insert(cells.end(), rung.counts.begin(), rung.counts.end());
    cells.resize(chart.table.columns.size());
    if (rung.predicted_microseconds > 0) cells.back() = rung.predicted_microseconds;
  }
  return chart;
}

}  // namespace

void draw_simulated(const Runs& runs, Chain& chain, Navigation& navigation, HiddenAnswers hidden) {
  // In a chain, a step that ran on the CPU has no counts, and the next that has stands in for it.
  const std::vector<StepReport>& run = runs.run();
  auto index = static_cast<size_t>(runs.shown() - run.data());
  while (!run[index].simulated) index = (index + 1) % run.size();
  ImGui::BeginChild("summary", {scaled(220), 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoScrollbar);
  if (const auto& simulated = run[index].simulated)
    draw_summary(runs, run[index], *simulated, navigation);
  ImGui::EndChild();
  ImGui::SameLine(0, scaled(10));
  ImGui::BeginGroup();
  draw_limit(runs, hidden);
  const float for_stages = ImGui::GetContentRegionAvail().x - scaled(450);
  ImGui::BeginChild(
      "stages",
      {std::max(std::min(for_stages, 0.45F * ImGui::GetContentRegionAvail().x), scaled(200)), 0},
      ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
  draw_stage_bars(runs, chain, navigation);
  ImGui::EndChild();
  ImGui::SameLine(0, scaled(22));
  const Ladder ladder = ladder_of(runs, hidden, index);
  ImGui::BeginChild("counts");
  draw_ladder(ladder);
  if (const auto& simulated = run[index].simulated;
      simulated && simulated->seen.used_tensor_cores) {
    const FontScope font(FontScope::small);
    text("Tensor cores ran their fallback.", colours::dim);
    explain("fallback", std::format("Here {}.", tensor_fallback_note));
  }
  ImGui::EndChild();
  mark("counts");
  offer_export([&] { return export_ladder(ladder); });
  ImGui::EndGroup();
}

}  // namespace warplens::gui
