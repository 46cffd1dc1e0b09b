#include "gui/pages/page_set.hpp"

#include "gui/pages/diagrams/diagrams_page.hpp"
#include "gui/pages/why_page.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

void PageSet::answer_keys(Page& page) {
  const bool has_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (size_t i = 0; i < page_names.size(); ++i) {
    // These keys type nothing, so they also work from within the editor.
    if (!has_popup && chord_pressed(ImGuiKey_F1 + static_cast<int>(i))) page = static_cast<Page>(i);
  }
}

void PageSet::draw_page(const Document& document, const Runs& runs, WindowState& window) {
  Navigation& navigation = window.navigation;
  PageContext context{&document, &runs, &navigation, &queries, window.hidden_answers, {}, &window};
  if (navigation.page == Page::experiments) {
    draw_experiments_page(context);
    return;
  }
  if (navigation.page == Page::debug) {
    debug.draw(context);
    return;
  }
  const std::optional<Subject> subject = runs.subject();
  // What a scene marks or selects in a view is meant for its own run, and not for the one before.
  const bool is_stale = runs.awaits_scene();
  if (!subject || is_stale || !runs.run_problem().empty()) {
    if (navigation.page == Page::source) draw_tabs("source", source_tabs, navigation.source_tab);
    draw_waiting(is_stale ? "" : runs.run_problem(), runs.simulation_progress().value_or(0));
    return;
  }
  context.subject = *subject;
  switch (navigation.page) {
    case Page::inside: inside.draw(context); break;
    case Page::source: source.draw(context); break;
    case Page::warps: warps.draw(context); break;
    case Page::diagrams: draw_diagrams_page(context); break;
    default: draw_why_page(context); break;
  }
}

}  // namespace warplens::gui
