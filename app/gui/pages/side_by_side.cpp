#include "gui/pages/side_by_side.hpp"

#include "gui/pages/listing.hpp"
#include "gui/pages/shown_source.hpp"
#include "gui/state/step_text.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

const Version* version_beside(const Version& running, const Navigation& navigation) {
  const std::vector<Version>& ladder = versions_of(running.operation);
  const auto other =
      std::ranges::find(ladder, name_in_catalogue(navigation.beside), &Version::name);
  return other == ladder.end() || other->name == running.name ? nullptr : &*other;
}

Phrase time_of_version(const Version& version, const FigureSources& sources) {
  const SavedScene scene = sources.document->as_scene(sources.window->navigation);
  const Step& running = scene.chain.at(scene.selected);
  const Step step = version.name == sources.document->chain.version().name
                        ? running
                        : Step{running.operation, version.name, running.arguments};
  const auto figure = std::make_shared<const Figure>(Figure::parse("time", step));
  return {.kind = Phrase::Kind::figure,
          .figure = figure,
          .value = Figures(sources, scene).value_of(*figure)};
}

void draw_side_by_side(const PageContext& context, const Version& other) {
  const std::array versions{&other, &context.subject.version()};
  const std::array sources = sources_side_by_side(*versions[0], *versions[1]);
  const float gap = scaled(12);
  const float width = (ImGui::GetContentRegionAvail().x - gap) / 2;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::BeginChild(i == 0 ? "left" : "right", {width, 0});
    {
      const FontScope font(26, FontScope::Weight::bold);
      text(sources.at(i).title);
      if (context.hidden_answers != HiddenAnswers::asking) {
        const Phrase time = time_of_version(
            *versions.at(i), {context.document, context.runs, context.window, context.queries});
        const std::optional<Origin::Kind> origin = origin_of(time.value);
        same_line_from_right(width_of(figure_as_text(time)));
        text(figure_as_text(time), origin ? colour_of(*origin) : colours::dim);
        explain("beside/" + sources.at(i).title,
                origin ? describe_origins(time.value.origins).at(*origin) : time.value.text);
      }
    }
    const std::string& find = context.navigation->find;
    const bool is_marked =
        i == 1 || std::ranges::any_of(sources[0].lines, [&](const CodeLine& line) {
          return line.text.find(find) != std::string::npos;
        });
    draw_listing(sources[0].title + sources[1].title, sources.at(i).lines,
                 {.find = is_marked ? find : ""});
    ImGui::EndChild();
  }
}

}  // namespace warplens::gui
