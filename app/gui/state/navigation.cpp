#include "gui/state/navigation.hpp"

#include <format>
#include <span>

#include "core/errors.hpp"
#include "core/parameters.hpp"

namespace warplens::gui {
namespace {

size_t place_among(std::span<const PageName> names, std::string_view word) {
  std::vector<std::string> words;
  for (const PageName& name : names) {
    if (name.word == word) return words.size();
    words.emplace_back(name.word);
  }
  throw UsageError(std::format("unknown view '{}'; choose {}", word, list_alternatives(words)));
}

}  // namespace

Navigation Navigation::parse(std::string_view text) {
  const size_t slash = text.find('/');
  Navigation navigation{static_cast<Page>(place_among(page_names, text.substr(0, slash)))};
  if (slash == std::string_view::npos) return navigation;
  const std::string_view part = text.substr(slash + 1);
  switch (navigation.page) {
    case Page::inside: navigation.stage = part; break;
    case Page::source: navigation.source_tab = place_among(source_tabs, part); break;
    case Page::why: navigation.why_tab = place_among(why_tabs, part); break;
    default: throw UsageError(std::format("the view {} has no parts", text.substr(0, slash)));
  }
  return navigation;
}

}  // namespace warplens::gui
