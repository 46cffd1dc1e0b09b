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

  // The picture has its own place for these.
  if (playground.navigation.page == Page::picture || !playground.notice.visible()) return;
  draw_origin(playground.notice.message(),
              playground.notice.is_error() ? colours::bad : colours::accent);
  if (key_pressed(ImGuiKey_Escape)) playground.notice.dismiss();
}

void PageSet::draw_page(Playground& playground) {
  const std::optional<Subject> subject = playground.subject();
  if (!subject || !playground.run_problem().empty()) {
    draw_waiting(playground.run_problem(), playground.simulation_progress().value_or(0));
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
