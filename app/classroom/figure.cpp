#include "classroom/figure.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <sstream>

#include "classroom/scene_reader.hpp"
#include "studies/study_record.hpp"

namespace warplens {
namespace {

/// "naive radius=8" is the running step with that version and that argument.
Step vary(Step step, std::string_view changes) {
  std::istringstream stream{std::string(changes)};
  std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  constexpr std::string_view other_operation = "op=";
  const auto names_operation = [&](const std::string& word) {
    return word.starts_with(other_operation);
  };
  if (const auto word = std::ranges::find_if(words, names_operation); word != words.end())
    step = {find_operation(name_in_catalogue(word->substr(other_operation.size()))).name};
  std::erase_if(words, names_operation);
  // The version first, since it undoes the block size and the stages.
  std::ranges::stable_partition(
      words, [](const std::string& word) { return word.find('=') == std::string::npos; });
  for (const std::string& word : words) {
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      set_by_name(step, word.substr(0, equals), word.substr(equals + 1));
    } else if (word != step.version) {
      step = {step.operation, word, step.arguments};
    }
  }
  expect_legal(step);
  return step;
}

/// Lessons that were written with the first release call some properties by other names.
std::string_view current_name_of(std::string_view property) {
  static const std::map<std::string_view, std::string_view> renamed{
      {"Cores an SM", "Cores per SM"},         {"Cores in all", "Total cores"},
      {"Threads a warp", "Threads per warp"},  {"Threads a block", "Threads per block"},
      {"Threads an SM", "Threads per SM"},     {"Blocks an SM", "Blocks per SM"},
      {"Registers an SM", "Registers per SM"}, {"Shared memory an SM", "Shared memory per SM"}};
  return renamed.contains(property) ? renamed.at(property) : property;
}

std::string card_property(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& [property, value] : studies::recorded_study("card").facts) {
    if (property == current_name_of(name)) return property;
    names.push_back(property);
  }
  throw UsageError(std::format("a card has no '{}'; choose {}", name, list_alternatives(names)));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

Figure Figure::parse(std::string_view text, const Step& running) {
  text = trimmed(text);
  const std::string_view name = text.substr(0, text.find_first_of(blanks));
  const std::string_view rest = trimmed(text.substr(name.size()));
  if (name == "card") return {.kind = Kind::card, .property = card_property(rest)};
  if (text == "problem") return {.kind = Kind::problem};

  std::vector<std::string> names;
  for (const Quantity& quantity : quantities()) {
    names.emplace_back(quantity.name);
    if (name != quantity.name) continue;
    if (running.operation.empty()) return {.quantity = &quantity};
    const size_t slash = rest.find('/');
    Figure figure{.quantity = &quantity, .steps = {vary(running, rest.substr(0, slash))}};
    if (slash != std::string_view::npos)
      figure.steps.push_back(vary(running, rest.substr(slash + 1)));
    return figure;
  }
  names.insert(names.end(), {"card", "problem"});
  throw UsageError(std::format("unknown figure '{}'; choose {}", name, list_alternatives(names)));
}

}  // namespace warplens
