#include "gui/pages/page_set.hpp"

#include "gui/pages/why_page.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {

void PageSet::draw_strip(Playground& playground) {
  auto current = static_cast<size_t>(playground.navigation.page);
  draw_tabs("page", page_names, current);
  for (size_t i = 0; i < page_names.size(); ++i) {
    if (key_pressed(ImGuiKey_F1 + static_cast<int>(i))) current = i;
  }
  playground.navigation.page = static_cast<Page>(current);
}

void PageSet::draw_page(Playground& playground) {
  if (playground.navigation.page == Page::experiments) {
    draw_experiments_page({&playground, &inquirer, {}});
    return;
  }
  const std::optional<Subject> subject = playground.subject();
  // What a scene marks or selects in a view is meant for its own run, and not for the one before.
  const bool is_stale = playground.awaits_scene();
  if (!subject || is_stale || !playground.run_problem().empty()) {
    if (playground.navigation.page == Page::source)
      draw_tabs("source", source_tabs, playground.navigation.source_tab);
    draw_waiting(is_stale ? "" : playground.run_problem(),
                 playground.simulation_progress().value_or(0));
    return;
  }
  const PageContext context{&playground, &inquirer, *subject};
  switch (playground.navigation.page) {
    case Page::inside: inside.draw(context); break;
    case Page::source: source.draw(context); break;
    case Page::warps: warps.draw(context); break;
    default: draw_why_page(context); break;
  }
}

}  // namespace warplens::gui
