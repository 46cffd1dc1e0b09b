#include "classroom/lesson_text.hpp"

#include <format>

#include "io/files.hpp"

namespace warplens {

Phrase read_figure(std::string_view inside, const Field& field, size_t offset,
                   const TextContext& context) {
  try {
    const auto figure = std::make_shared<const Figure>(Figure::parse(inside, context.running));
    if (figure->kind != Figure::Kind::card && context.running.operation.empty() &&
        !context.has_broken_chain)
      throw UsageError("this figure needs a 'chain' in its own step");
    return {.kind = Phrase::Kind::figure, .words = std::string(inside), .figure = figure};
  } catch (const UsageError& error) {
    field.refuse_at(offset, std::format("in {{{}}}: {}", inside, error.what()));
  }
}

Block::Audience take_audience(std::string_view& paragraph) {
  for (const auto& [mark, audience] :
       {std::pair<std::string_view, Block::Audience>{"[gpu]", Block::Audience::with_gpu},
        {"[no gpu]", Block::Audience::without_gpu}}) {
    if (lowercase(std::string(paragraph.substr(0, mark.size()))) != mark) continue;
    paragraph.remove_prefix(
        std::min(paragraph.find_first_not_of(blanks, mark.size()), paragraph.size()));
    return audience;
  }
  return Block::Audience::all;
}

}  // namespace warplens
