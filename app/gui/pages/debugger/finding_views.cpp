#include "gui/pages/debugger/finding_views.hpp"

#include <format>

#include "gui/pages/pages.hpp"
#include "gui/widgets/widgets.hpp"
#include "simulator/wording.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

/// Returns whether its button was clicked.
bool draw_side(const debugger::Session& session, const debugger::RaceSide& side,
               const std::string& name) {
  const auto& [index, warp, lane] = side.cursor;
  const sim::LineStep& step = session.replay[index];
  const bool reads = side.access.kind == sim::Transfer::Kind::load;
  const bool is_clicked = button("Go there", name, "Step through this thread, from this access");
  ImGui::SameLine();
  text(std::format("Line {} {}", step.line, reads ? "reads" : "writes"),
       reads ? colours::accent : colours::plum);
  const std::vector<std::string_view> lines = lines_of(session.files.at(step.file).text);
  if (std::cmp_less_equal(step.line, lines.size())) {
    const FontScope font(14, FontScope::Weight::fixed_width);
    wrapped_text(trimmed(lines.at(step.line - 1)), colours::dim);
  }
  wrapped_text(debugger::describe_access(session, side.access, lane), colours::text);
  wrapped_text(std::format("Thread {}, which is lane {} of warp {}, in block {}, after {}",
                           sim::describe(session.thread_of(warp, lane)), lane, warp,
                           sim::describe(session.block.block),
                           counted(step.barriers_passed, "barrier")));
  return is_clicked;
}

}  // namespace

const sim::Finding* draw_finding_list(const std::vector<sim::Finding>& findings) {
  if (findings.empty()) draw_in_the_middle("The checks found nothing.", colours::dim);
  const FontScope font(are_details_hidden() ? 20 : FontScope::small);
  const sim::Finding* clicked = nullptr;
  for (const sim::Finding& finding : findings) {
    wrapped_text(std::format("Line {}: {}", finding.line, finding.message), colours::bad);
    if (!finding.kernel.empty()) {
      if (is_clicked_link()) clicked = &finding;
      explain(std::format("debug/finding/{}", finding.line),
              "Click to go to the step where this happens");
    }
    if (!finding.advice.empty()) wrapped_text(finding.advice);
    ImGui::Separator();
  }
  return clicked;
}

std::optional<size_t> draw_race(const debugger::Opening& opening) {
  if (!opening.race || !opening.finding) {
    draw_in_the_middle("Click a race under Findings to see its two accesses here.", colours::dim);
    return {};
  }
  const FontScope font(are_details_hidden() ? 20 : FontScope::small);
  std::optional<size_t> clicked;
  if (ImGui::BeginTable("race", 2, ImGuiTableFlags_BordersInnerV)) {
    for (size_t side = 0; side < opening.race->size(); ++side) {
      ImGui::TableNextColumn();
      ImGui::PushID(static_cast<int>(side));
      if (draw_side(side == 0 ? *opening.rival : *opening.session, opening.race->at(side),
                    std::format("race/{}", side)))
        clicked = side;
      ImGui::PopID();
    }
    ImGui::EndTable();
  }
  wrapped_text("A GPU may make these in either order. " + opening.finding->advice, colours::text);
  return clicked;
}

}  // namespace warplens::gui
