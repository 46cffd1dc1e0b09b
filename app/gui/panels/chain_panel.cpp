// The steps of the chain, each with its time, and the buttons that change their order.
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

std::string time_of_step(const Playground& playground, size_t index) {
  if (playground.is_behind() || !playground.run_problem().empty() ||
      playground.run().size() != playground.scene.length()) {
    return "";
  }
  if (playground.is_simulated()) return playground.run()[index].simulated ? "simulated" : "";
  return format_time(playground.history().of_step(index).median());
}

void draw_chain_rows(Playground& playground) {
  Scene& scene = playground.scene;
  const std::vector<Step> steps = scene.steps();
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string name = std::format("chain/{}", i + 1);
    const ImVec2 end =
        ImGui::GetCursorScreenPos() + ImVec2(ImGui::GetContentRegionAvail().x - scaled(2), 0);
    if (row(name.c_str(), std::format("{}   {}", i + 1, describe_steps({steps[i]})),
            i == scene.selected()))
      scene.select(i);
    explain(name, "The controls change the selected step, and the views explain it (Tab)");
    text_at(end, {1, 0}, time_of_step(playground, i),
            colours::of(find_version(steps[i].operation, steps[i].version).kind));
  }
}

void draw_chain_buttons(Scene& scene) {
  const bool is_chain = scene.length() > 1;
  const HeadingButtons buttons = is_chain ? HeadingButtons({"↑", "↓", "Remove", "Add a step"})
                                          : HeadingButtons({"Add a step"});
  if (is_chain) {
    if (button("↑", "chain/up", "Run this step earlier", scene.can_move(-1))) scene.move_step(-1);
    ImGui::SameLine();
    if (button("↓", "chain/down", "Run this step later", scene.can_move(1))) scene.move_step(1);
    ImGui::SameLine();
    if (button("Remove", "chain/remove", "Take this step out of the chain")) scene.remove_step();
    ImGui::SameLine();
  }
  if (button("Add a step", "chain/add",
             "Chain another filter. On a GPU, the picture stays there from one step to the next.",
             scene.length() < longest_chain)) {
    scene.add_step();
  }
}

}  // namespace

void draw_chain(Playground& playground) {
  heading(playground.scene.length() > 1 ? "CHAIN" : "OPERATION");
  draw_chain_buttons(playground.scene);
  if (playground.scene.length() == 1) return;
  draw_chain_rows(playground);
  ImGui::Spacing();
}

}  // namespace warplens::gui
