// The text of a lesson of format 1. It is not Markdown: only backticks and braces mean anything.
#include <algorithm>
#include <format>

#include "classroom/lesson_text.hpp"

namespace warplens {
namespace {

constexpr std::string_view fence = "```";

/// Works along a field's text. The views that it holds point into that text.
class TextReader {
 public:
  TextReader(const Field& field, const TextContext& context) : field_(&field), context_(&context) {}

  LessonText read() {
    LessonText paragraphs;
    for (std::string_view rest = trimmed(field_->text()); !rest.empty(); rest = trimmed(rest))
      paragraphs.push_back(take_paragraph(rest));
    return paragraphs;
  }

 private:
  [[noreturn]] void refuse(std::string_view at, std::string_view why) const {
    field_->refuse_at(at.data() - field_->text().data(), why);
  }

  /// Takes `opening`, and all up to and with `closing`. Returns what lay between.
  std::string_view take_between(std::string_view& rest, std::string_view opening,
                                std::string_view closing) const {
    const size_t end = rest.find(closing, opening.size());
    if (end == std::string_view::npos)
      refuse(rest, std::format("this {} has no {} to close it", opening, closing));
    const std::string_view inside = rest.substr(opening.size(), end - opening.size());
    rest.remove_prefix(end + closing.size());
    return inside;
  }

  Block take_paragraph(std::string_view& rest) const {
    Block paragraph{.audience = take_audience(rest)};
    if (rest.starts_with(fence)) {
      std::string_view code = take_between(rest, fence, fence);
      code.remove_prefix(code.find('\n') + 1);  // The rest of the fence's line, if it has one.
      code = code.substr(0, code.find_last_not_of(blanks) + 1);
      paragraph.kind = Block::Kind::code;
      paragraph.phrases.push_back({Phrase::Kind::code, std::string(code)});
      return paragraph;
    }
    size_t end = rest.find('\n');
    while (end < rest.size() && !trimmed(rest.substr(end, rest.find('\n', end + 1) - end)).empty())
      end = rest.find('\n', end + 1);
    std::string_view words = rest.substr(0, end);
    rest.remove_prefix(words.size());
    while (!words.empty()) paragraph.phrases.push_back(take_phrase(words));
    for (Phrase& phrase : paragraph.phrases)
      std::ranges::replace_if(
          phrase.words, [](char c) { return blanks.find(c) != std::string::npos; }, ' ');
    return paragraph;
  }

  Phrase take_phrase(std::string_view& rest) const {
    if (rest.starts_with('`'))
      return {Phrase::Kind::code, std::string(take_between(rest, "`", "`"))};
    if (!rest.starts_with('{')) {
      const std::string_view words = rest.substr(0, rest.find_first_of("`{"));
      rest.remove_prefix(words.size());
      return {Phrase::Kind::words, std::string(words)};
    }
    const std::string_view inside = take_between(rest, "{", "}");
    return read_figure(inside, *field_, inside.data() - field_->text().data(), *context_);
  }

  const Field* field_;
  const TextContext* context_;
};

}  // namespace

LessonText read_format_1_text(const Field& field, const TextContext& context) {
  return TextReader(field, context).read();
}

}  // namespace warplens
