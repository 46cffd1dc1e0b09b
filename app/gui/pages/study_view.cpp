#include "gui/pages/study_view.hpp"

#include <algorithm>
#include <array>

#include "gui/pages/chart_view.hpp"
#include "gui/widgets/magnified.hpp"

namespace warplens::gui {

void draw_study(const studies::Study& study) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const bool has_room = study.charts.size() < 2 && study.facts.size() <= 8 && room.x > scaled(600);
  const Magnified magnified(has_room ? 1.25F : 1);
  const auto source = static_cast<size_t>(study.source);
  const std::string origin =
      std::array{"Measured: ", "Recorded: ", "Predicted: "}.at(source) + study.origin;
  {
    const FontScope font(FontScope::small);
    text(shortened(origin, room.x),
         std::array{colours::measured, colours::recorded, colours::predicted}.at(source));
    explain(std::array{"measured", "recorded", "predicted"}.at(source), origin);
  }
  if (!study.facts.empty()) {
    const bool is_long = study.facts.size() > 8;
    const FontScope font(is_long ? 22 : 20);
    ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, scaled(9));
    draw_facts(study.facts, is_long ? 2 : 1);
    ImGui::PopStyleVar();
    ImGui::Spacing();
  }
  const float gap = scaled(20);
  const float reading =
      std::max(ImGui::CalcTextSize(study.reading.c_str(), nullptr, false, room.x).y,
               2 * ImGui::GetFontSize());
  const auto count = static_cast<float>(study.charts.size());
  for (const studies::Chart& chart : study.charts) {
    if (&chart != study.charts.data()) ImGui::SameLine(0, gap);
    ImGui::BeginChild(chart.title.c_str(),
                      {(room.x - gap * (count - 1)) / count, -reading - scaled(8)},
                      ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
    draw_chart(chart, origin);
    ImGui::EndChild();
  }
  wrapped_text(study.reading, colours::text);
}

}  // namespace warplens::gui
