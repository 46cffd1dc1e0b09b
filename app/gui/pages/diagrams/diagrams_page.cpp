#include "gui/pages/diagrams/diagrams_page.hpp"

#include <format>

#include "cards/chosen_card.hpp"
#include "engine/resolve.hpp"
#include "gui/pages/diagrams/flow_view.hpp"
#include "gui/pages/diagrams/grid_view.hpp"
#include "gui/pages/diagrams/wave_view.hpp"

namespace warplens::gui {
namespace {

void draw_flow_choices(const Subject& subject, Navigation& navigation, std::vector<Step>& steps) {
  ImGui::SameLine(0, scaled(16));
  for (const int values : {16, 32}) {
    if (toggle_button(std::format("{} values", values).c_str(), navigation.values == values))
      navigation.values = values;
    explain(std::format("flow/{}", values), "The kernels run on this many small numbers");
    ImGui::SameLine(0, scaled(2));
  }
  std::vector<std::string> names{"nothing"};
  for (const Version& version : versions_of(subject.step.operation)) {
    if (version.needs_gpu() && why_not_on(Device::simulator(), version).empty() &&
        version.name != subject.step.version)
      names.push_back(version.name);
  }
  const bool has_other =
      std::ranges::count(names, navigation.beside) > 0 && navigation.beside != names[0];
  if (has_other)
    steps.push_back(resolve({subject.step.operation, navigation.beside, subject.step.arguments},
                            Device::simulator()));
  ImGui::SameLine(0, scaled(16));
  text("Beside", colours::dim);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(140));
  if (const auto picked = pick("flow/beside", has_other ? navigation.beside : names[0], names,
                               "Another version, to compare with"))
    navigation.beside = *picked == names[0] ? "" : *picked;
}

void draw_flow_tab(const PageContext& context) {
  std::vector<Step> steps{context.subject.step};
  draw_flow_choices(context.subject, *context.navigation, steps);
  const int values = context.navigation->values;
  const std::string origin = std::format("Simulated on {} values", values);
  draw_origin(origin, colours::simulated);
  std::vector<NamedFlow> flows;
  for (const Step& step : steps) {
    const auto answer = context.queries->ask(debugger::flow_diagram_of_version, step, values);
    if (!is_ready(answer)) return;
    const Version& version = find_version(step.operation, step.version);
    flows.push_back({step.version, answer.value, version.user_code ? "" : version.idea});
  }
  draw_flows(flows, origin);
}

/// Those of the whole picture, with the limits of the card that times are predicted for.
StepReport list_launches_on(const Subject& subject, const std::string& card, Runner& runner,
                            const CancelToken& cancel) {
  Request request = subject.dry_request();
  request.simulation.card = card;
  return run_for_answer(runner, request, cancel);
}

void draw_waves_tab(const PageContext& context) {
  const std::string& chosen = context.runs->predictions().setting().card;
  Subject subject = context.subject;
  if (context.document->chain.selected() == 0) subject.input = context.document->picture.working;
  const auto answer = context.queries->ask(list_launches_on, subject, chosen);
  if (!is_ready(answer)) return;
  const std::vector<KernelLaunch>& launches = answer.value->launches;
  if (launches.empty()) {
    draw_waiting("this version's launches are not known", 0);
    return;
  }
  std::vector<std::string> names;
  names.reserve(launches.size());
  for (const KernelLaunch& launch : launches)
    names.push_back(std::format("{}: {}", names.size() + 1, launch.kernel));
  int& index = context.navigation->slide =
      std::min(context.navigation->slide, static_cast<int>(names.size()) - 1);
  ImGui::SameLine(0, scaled(16));
  ImGui::SetNextItemWidth(scaled(260));
  if (const auto picked = pick("waves/launch", names[index], names, "The launch to draw"))
    index = static_cast<int>(std::ranges::find(names, *picked) - names.begin());
  const cards::Card card = chosen.empty() ? cards::chosen_card() : cards::find_card(chosen);
  const Size size = subject.input.size();
  draw_origin(std::format("Simulated at {}×{}", size.width, size.height), colours::simulated);
  draw_waves({launches[index], card.name, card.limits.multiprocessors});
}

}  // namespace

void draw_diagrams_page(const PageContext& context) {
  using Tab = Navigation::DiagramTab;
  draw_tabs("diagrams", diagram_tabs, context.navigation->diagram_tab);
  if (!can_be_simulated(context.subject)) return;
  switch (context.navigation->diagram_tab) {
    case Tab::flow: draw_flow_tab(context); break;
    case Tab::grid: draw_grid_diagram(context); break;
    case Tab::waves: draw_waves_tab(context); break;
  }
}

}  // namespace warplens::gui
