#include "gui/pages/shown_source.hpp"

#include <algorithm>

#include "user_code/definitions.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

std::vector<CodeLine> numbered(const std::vector<std::string_view>& texts) {
  std::vector<CodeLine> lines;
  lines.reserve(texts.size());
  for (const std::string_view text : texts) {
    CodeLine& line = lines.emplace_back(CodeLine{"", static_cast<int>(lines.size()) + 1});
    for (const char letter : text)
      line.text.append(letter == '\t' ? 4 - line.text.size() % 4 : 1,
                       letter == '\t' ? ' ' : letter);
  }
  return lines;
}

std::vector<std::string_view> texts_of(const std::vector<CodeLine>& lines) {
  std::vector<std::string_view> texts(lines.size());
  std::ranges::transform(lines, texts.begin(), &CodeLine::text);
  return texts;
}

bool is_comment(const CodeLine& line) { return line.text.starts_with("//"); }

}  // namespace

std::vector<CodeLine> code_lines_of(const std::string& file) {
  std::vector<CodeLine> lines = numbered(kernel_source(file));
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_comment));
  return lines;
}

std::vector<CodeLine> kernel_lines_of(const Version& version) {
  const std::vector<CodeLine> lines = numbered(kernel_source(version.file));
  auto first = lines.begin();
  auto end = lines.end();
  if (version.plain && version.name != "launch") {
    std::string text;
    for (const CodeLine& line : lines) text += line.text + '\n';
    const std::vector<Definition> definitions = find_definitions(text, version.file);
    const auto own = std::ranges::find(definitions, version.name, &Definition::name);
    if (own == definitions.end()) return code_lines_of(version.file);
    first += own->line - 1;
    end = std::find_if(first, end, [](const CodeLine& line) { return line.text.starts_with('}'); });
    if (end != lines.end()) ++end;
    while (first != lines.begin() && is_comment(*(first - 1))) --first;
    return {first, end};
  }
  first = std::ranges::find(lines, "namespace {", &CodeLine::text);
  if (first == end) return code_lines_of(version.file);
  end = std::find_if(++first, end,
                     [](const CodeLine& line) { return line.text.starts_with("Launch prepare"); });
  while (first != end && first->text.empty()) ++first;
  while (first != end && (end - 1)->text.empty()) --end;
  return {first, end};
}

std::string file_name_of(const Version& version) {
  return version.user_code ? version.user_code->name : version.file;
}

ShownSource source_for_lesson(const Version& version, const Navigation& navigation) {
  const bool shares_file =
      std::ranges::count(versions_of(version.operation), version.file, &Version::file) > 1;
  return {file_name_of(version), navigation.kernel_only || (version.plain && shares_file)
                                     ? kernel_lines_of(version)
                                     : code_lines_of(version.file)};
}

ShownSource source_of_listing(const Exhibit& exhibit) {
  const std::vector<CodeLine> lines = numbered(lines_of(exhibit.listing.text));
  if (exhibit.earlier_text.empty()) return {exhibit.listing.name(), lines};
  const std::vector<CodeLine> earlier = numbered(lines_of(exhibit.earlier_text));
  return {"A solution, as changes to the exercise's file",
          diff_lines(texts_of(earlier), texts_of(lines))};
}

std::array<ShownSource, 2> sources_side_by_side(const Version& left, const Version& right) {
  std::array sources{ShownSource{left.name, kernel_lines_of(left)},
                     ShownSource{right.name, kernel_lines_of(right)}};
  auto before = sources[0].lines.begin();
  auto after = sources[1].lines.begin();
  for (const CodeLine& line : diff_lines(texts_of(sources[0].lines), texts_of(sources[1].lines))) {
    // Neither side is the better one, so they share a colour.
    using enum CodeLine::Change;
    const CodeLine::Change mark = line.change == none ? none : differs;
    if (line.change != added) (before++)->change = mark;
    if (line.change != removed) (after++)->change = mark;
  }
  return sources;
}

}  // namespace warplens::gui
