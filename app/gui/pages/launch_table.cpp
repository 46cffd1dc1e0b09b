#include "gui/pages/launch_table.hpp"

#include <format>

#include "cards/chosen_card.hpp"
#include "engine/gpus.hpp"
#include "gui/panels/chart_export.hpp"
#include "gui/state/descriptions.hpp"
#include "gui/widgets/magnified.hpp"

namespace warplens::gui {
namespace {

std::string describe_shape(const sim::Triple& size) {
  std::string text = std::to_string(size[0]);
  if (size[1] > 1 || size[2] > 1) text += std::format("×{}", size[1]);
  if (size[2] > 1) text += std::format("×{}", size[2]);
  return text;
}

/// A bar for each resource: how much of the multiprocessor's the resident blocks take.
void draw_limits(const Occupancy& occupancy) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
  for (size_t i = 0; i < occupancy.limits.size(); ++i) {
    const int allowed = occupancy.limits[i];
    const bool caps = occupancy.is_capped_by(i);
    text(Occupancy::limit_names.at(i), caps ? colours::warm : colours::dim);
    ImGui::SameLine(scaled(130));
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, caps ? colours::warm : colours::slate);
    ImGui::ProgressBar(
        static_cast<float>(occupancy.blocks) / static_cast<float>(std::max(allowed, 1)),
        {ImGui::GetContentRegionAvail().x - scaled(190), ImGui::GetFontSize()}, "");
    ImGui::PopStyleColor();
    ImGui::SameLine();
    text(allowed > 1000 ? "no limit" : std::format("room for {}", counted(allowed, "block")),
         caps ? colours::warm : colours::dim);
  }
  ImGui::PopStyleVar();
}

void draw_launch(const KernelLaunch& launch) {
  const Occupancy& occupancy = launch.occupancy;
  {
    const FontScope font(FontScope::body, FontScope::Weight::bold);
    text(launch.kernel, colours::accent);
  }
  ImGui::SameLine(0, scaled(14));
  wrapped_text(std::format("{}grid {}, block {}, {} registers per thread, {} bytes shared",
                           launch.count > 1 ? std::format("{} launches, ", launch.count) : "",
                           describe_shape(launch.grid), describe_shape(launch.block),
                           launch.registers, launch.shared_bytes),
               colours::text);
  std::string caps;
  for (size_t i = 0; i < occupancy.limits.size(); ++i) {
    if (occupancy.is_capped_by(i))
      caps += std::format("{}{}", caps.empty() ? "" : " and ", Occupancy::limit_names.at(i));
  }
  wrapped_text(
      std::format(
          "Occupancy {:.0f}%: an SM holds {}, which is {} of its {} warps. It is limited by {}.",
          100 * occupancy.share(), counted(occupancy.blocks, "block"),
          occupancy.blocks * occupancy.warps_per_block, occupancy.most_warps, caps),
      colours::text);
  explain("occupancy",
          "Resident warps hide one another's waits for memory. Each bar is how much of one of "
          "the SM's resources they take.");
  const FontScope font(FontScope::small);
  draw_limits(occupancy);
  ImGui::Spacing();
  ImGui::Separator();
}

Table table_of(const std::vector<KernelLaunch>& launches) {
  Table table{{"kernel", "launches", "grid", "block", "registers", "shared bytes", "occupancy"}};
  for (const char* limit : Occupancy::limit_names)
    table.columns.push_back(std::format("room by {}", limit));
  for (const KernelLaunch& launch : launches) {
    table.rows.push_back({launch.kernel, 1.0 * launch.count, describe_shape(launch.grid),
                          describe_shape(launch.block), 1.0 * launch.registers,
                          static_cast<double>(launch.shared_bytes), launch.occupancy.share()});
    for (const int blocks : launch.occupancy.limits)
      table.rows.back().push_back(blocks > 1000 ? Table::Cell("") : Table::Cell(1.0 * blocks));
  }
  return table;
}

void draw_launches_of(const StepReport& report) {
  const Magnified magnified(report.launches.size() == 1 ? 1.5F : 1);
  const std::string origin = report.simulated ? "Simulated, with " + cards::chosen_limits()
                                              : "On " + device_name(report.device);
  {
    const FontScope font(FontScope::small);
    text(origin, report.simulated ? colours::simulated : colours::dim);
  }
  draw_occupancy(report.launches, "Launches of " + describe_steps({report.step}), origin);
}

StepReport list_launches(const Subject& subject, Runner& runner, const CancelToken& cancel) {
  StepReport report = run_for_answer(runner, subject.dry_request(), cancel);
  report.drop_images();
  return report;
}

}  // namespace

void draw_occupancy(const std::vector<KernelLaunch>& launches, const std::string& title,
                    const std::string& origin) {
  const auto draw_all = [](const std::vector<KernelLaunch>& all) {
    std::ranges::for_each(all, draw_launch);
  };
  ImGui::BeginChild("launches");
  draw_all(launches);
  ImGui::EndChild();
  mark("launch table");
  offer_export([&] {
    return ExportedChart{title, origin, table_of(launches), std::bind_front(draw_all, launches)};
  });
}

void draw_launch_table(const PageContext& context) {
  const StepReport* shown = context.runs->shown();
  if (shown != nullptr && !shown->launches.empty()) {
    draw_launches_of(*shown);
    return;
  }
  // A GPU does not tell of the launches inside a graph.
  if (!can_be_simulated(context.subject)) return;
  const auto answer = context.queries->ask(list_launches, context.subject);
  if (is_ready(answer)) draw_launches_of(*answer.value);
}

}  // namespace warplens::gui
