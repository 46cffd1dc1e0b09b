// In place of the timing, for a run on the simulator: what the version did, counted.
#include <format>

#include "engine/resolve.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"
#include "simulator/wording.hpp"

namespace warplens::gui {
namespace {

using sim::Counts;

struct Measure {
  const char* heading;
  const char* meaning;
  double (*of)(const Counts& counts, double pixels);
};

double quotient(uint64_t count, double whole) {
  return whole > 0 ? static_cast<double>(count) / whole : 0;
}

constexpr std::array measures{
    Measure{"instructions", "The PTX instructions that warps ran, for each pixel.",
            [](const Counts& n, double pixels) { return quotient(n.instructions, pixels); }},
    Measure{"sectors",
            "The 32-byte pieces of global memory that loads and stores touched, for each pixel. "
            "Constant and texture fetches are not among them.",
            [](const Counts& n, double pixels) {
              return quotient(n.load_sectors + n.store_sectors, pixels);
            }},
    Measure{"wavefronts",
            "The passes over shared memory's banks, for each pixel. Conflicts add to them.",
            [](const Counts& n, double pixels) { return quotient(n.shared_wavefronts, pixels); }},
    Measure{"active lanes",
            "How many of a warp's 32 lanes took part in an instruction, on average.",
            [](const Counts& n, double /*pixels*/) {
              return quotient(n.active_lanes, static_cast<double>(n.instructions));
            }},
};

std::string three_figures(double value) {
  return value >= 100 ? std::format("{:.0f}", value) : std::format("{:.3g}", value);
}

void draw_findings(const std::vector<sim::Finding>& findings) {
  std::string details;
  for (const sim::Finding& finding : findings) details += describe(finding) + '\n';
  if (findings.empty()) {
    text("✓ The checks found nothing", colours::good);
    details = "No stray or uninitialised access, no race in shared memory, and no missed barrier.";
  } else {
    text("× " + counted(findings.size(), "finding"), colours::bad);
  }
  explain("findings", details);
}

void draw_summary(const StepReport& report, const Simulated& simulated) {
  {
    const FontScope font(34, FontScope::Weight::bold);
    text("Simulated", colours::warm);
  }
  explain("simulated",
          "The kernels' own PTX was interpreted on the CPU. That gives their results and counts, "
          "and no time.");
  draw_verdict(report.verdict);
  draw_findings(simulated.seen.findings);
  const FontScope font(FontScope::small);
  draw_launches(report);
  if (const std::optional<Size>& whole = simulated.reduced_from) {
    wrapped_text(std::format("Reduced from {}×{} to {}×{}, to be quick.", whole->width,
                             whole->height, report.size.width, report.size.height),
                 colours::warm);
    explain("reduced", "");
  }
  if (simulated.seen.used_tensor_cores) {
    wrapped_text("Tensor cores ran their fallback.");
    explain("fallback", std::format("Here {}.", tensor_fallback_note));
  }
}

void draw_cell(const std::string& words, ImVec4 colour) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of(words));
  text(words, colour);
}

void draw_ladder_row(const Playground& playground, const Version& version, const Record& record,
                     bool is_shown) {
  const ImVec4 ink = is_shown ? colours::text : colours::dim;
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  text(version.name, is_shown ? colours::of(version.kind) : ink);
  const CountHistory::Entry* entry = playground.counts().of(version);
  for (const Measure& measure : measures)
    draw_cell(entry == nullptr ? "" : three_figures(measure.of(entry->counts, entry->pixels)), ink);
  const auto recorded = record.microseconds.find(version.name);
  draw_cell(recorded == record.microseconds.end() ? "" : format_time(recorded->second), ink);
}

void draw_ladder(const Playground& playground, const StepReport& report) {
  const FontScope font(FontScope::small);
  const Record record = record_of(report.step.operation);
  ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, scaled(1));
  if (ImGui::BeginTable("ladder", measures.size() + 2, ImGuiTableFlags_BordersInnerH)) {
    ImGui::TableNextColumn();
    text("for each pixel", colours::dim);
    for (const Measure& measure : measures) {
      draw_cell(measure.heading, colours::dim);
      explain(std::format("count/{}", measure.heading), measure.meaning);
    }
    draw_cell("recorded", colours::warm);
    for (const Version& version : versions_of(report.step.operation)) {
      if (version.needs_gpu() && why_not_on(Device::simulator(), version).empty())
        draw_ladder_row(playground, version, record, &version == &report.version());
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  const std::string origin = std::format("Recorded on an {}: {}×{}, default settings", record.card,
                                         record.size.width, record.size.height);
  ImGui::SetCursorPosX(ImGui::GetContentRegionAvail().x - width_of(origin));
  text(origin, colours::warm);
}

}  // namespace

void draw_simulated(const Playground& playground, const StepReport& report,
                    const Simulated& simulated) {
  ImGui::BeginChild("summary", {scaled(236), 0}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoScrollbar);
  draw_summary(report, simulated);
  ImGui::EndChild();
  ImGui::SameLine(0, scaled(26));
  ImGui::BeginChild("counts");
  draw_ladder(playground, report);
  ImGui::EndChild();
}

}  // namespace warplens::gui
