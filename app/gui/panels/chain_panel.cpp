// The steps of the chain, each with its time, and the buttons that change their order.
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

std::string time_of_step(const Chain& chain, const Runs& runs, size_t index) {
  if (runs.is_behind() || !runs.run_problem().empty() || runs.run().size() != chain.length()) {
    return "";
  }
  if (runs.is_simulated()) return runs.run()[index].simulated ? "simulated" : "";
  return format_time(runs.history().of_step(index).median());
}

void draw_chain_rows(Chain& chain, const Runs& runs) {
  const std::vector<Step> steps = chain.steps();
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string name = std::format("chain/{}", i + 1);
    const ImVec2 end =
        ImGui::GetCursorScreenPos() + ImVec2(ImGui::GetContentRegionAvail().x - scaled(2), 0);
    if (row(name.c_str(), std::format("{}   {}", i + 1, describe_steps({steps[i]})),
            i == chain.selected()))
      chain.select(i);
    explain(name, "The controls change the selected step, and the views explain it (Tab)");
    text_at(end, {1, 0}, time_of_step(chain, runs, i),
            runs.is_simulated() ? colours::simulated : colours::measured);
  }
}

void draw_chain_buttons(Chain& chain) {
  const bool is_chain = chain.length() > 1;
  const HeadingButtons buttons = is_chain ? HeadingButtons({"↑", "↓", "Remove", "Add a step"})
                                          : HeadingButtons({"Add a step"});
  if (is_chain) {
    if (button("↑", "chain/up", "Run this step earlier", chain.can_move(-1))) chain.move_step(-1);
    ImGui::SameLine();
    if (button("↓", "chain/down", "Run this step later", chain.can_move(1))) chain.move_step(1);
    ImGui::SameLine();
    if (button("Remove", "chain/remove", "Take this step out of the chain")) chain.remove_step();
    ImGui::SameLine();
  }
  if (button("Add a step", "chain/add",
             "Chain another filter. On a GPU, the picture stays there from one step to the next.",
             chain.length() < longest_chain)) {
    chain.add_step();
  }
}

}  // namespace

void draw_chain(Chain& chain, const Runs& runs) {
  heading(chain.length() > 1 ? "CHAIN" : "OPERATION");
  draw_chain_buttons(chain);
  if (chain.length() == 1) return;
  draw_chain_rows(chain, runs);
  ImGui::Spacing();
}

}  // namespace warplens::gui
