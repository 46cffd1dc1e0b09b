#include "toml/field.hpp"

// Some damaged files, such as "a = [}", break what toml++ asserts. It goes on to refuse them in
// order, but only if it neither aborts there nor, as under NDEBUG, tells the compiler to assume it.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>
#include <climits>
#include <cmath>
#include <format>
#include <sstream>

#include "core/alternatives.hpp"

namespace warplens {

Mistake::Mistake(const std::string& file, int its_line, std::string_view why)
    : Error(std::format("{}, line {}: {}", file, its_line, why)), line(its_line) {}

void MistakeLog::expect_none() const {
  if (found_.empty()) return;
  std::vector<Mistake> sorted = found_;
  std::ranges::stable_sort(sorted, {}, &Mistake::line);
  const auto repeated = std::ranges::unique(
      sorted, {}, [](const Mistake& mistake) { return std::string_view(mistake.what()); });
  sorted.erase(repeated.begin(), repeated.end());
  throw Mistakes(std::move(sorted));
}

struct Field::Builder {
  // NOLINTNEXTLINE(misc-no-recursion): the parser limits how deep a file may nest.
  static Field build(const toml::node& node, const std::string& file, std::string name) {
    Field field;
    field.file_ = file;
    field.name_ = std::move(name);
    field.first_line_ = std::max(static_cast<int>(node.source().begin.line), 1);
    field.last_line_ = static_cast<int>(node.source().end.line);
    if (const auto* table = node.as_table()) {
      field.shape_ = Shape::table;
      for (const auto& [key, member] : *table)
        field.children_.push_back(build(member, file, std::string(key.str())));
      std::ranges::stable_sort(field.children_, {}, &Field::first_line_);
    }
    if (const auto* list = node.as_array()) {
      field.shape_ = Shape::list;
      for (const toml::node& item : *list)
        field.children_.push_back(build(item, file, field.name_));
    }
    if (const auto* flag = node.as_boolean()) field.value_ = flag->get();
    if (const auto* integer = node.as_integer()) field.value_ = integer->get();
    if (const auto* real = node.as_floating_point()) field.value_ = real->get();
    if (const auto* text = node.as_string()) field.value_ = text->get();
    return field;
  }
};

Field Field::parse(std::string_view text, const std::string& file, int newest_format) {
  Field whole;
  try {
    whole = Builder::build(toml::parse(text), file, "the file");
  } catch (const toml::parse_error& error) {
    throw Mistake(file, static_cast<int>(error.source().begin.line),
                  std::format("this is not valid TOML in UTF-8 ({})", error.description()));
  }
  const Field& format = whole.at("format");
  if (format.integer(1, INT_MAX) > newest_format) {
    format.refuse(std::format("format {} is from a later Warplens; this one reads up to {}",
                              format.as_written(), newest_format));
  }
  return whole;
}

const std::string& Field::text() const {
  if (!std::holds_alternative<std::string>(value_)) expect("text in quotes");
  return std::get<std::string>(value_);
}

bool Field::flag() const {
  if (!std::holds_alternative<bool>(value_)) expect("true or false");
  return std::get<bool>(value_);
}

int Field::integer(int least, int most) const {
  const auto* whole = std::get_if<int64_t>(&value_);
  if (whole == nullptr || *whole < least || *whole > most) {
    expect(most == INT_MAX ? std::format("a whole number from {}", least)
                           : std::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*whole);
}

double Field::number(double least, double most) const {
  double real = NAN;
  if (const auto* whole = std::get_if<int64_t>(&value_)) real = static_cast<double>(*whole);
  if (const auto* exact = std::get_if<double>(&value_)) real = *exact;
  if (std::isnan(real) || real < least || real > most)
    expect(std::format("a number from {} to {}", least, most));
  return real;
}

size_t Field::choice(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) expect(std::format("{}, not '{}'", list_alternatives(words), text()));
  return found - words.begin();
}

std::string Field::as_written() const {
  const auto written = [](const Field& field) {
    if (const auto* whole = std::get_if<int64_t>(&field.value_)) return std::to_string(*whole);
    if (const auto* real = std::get_if<double>(&field.value_)) return std::format("{}", *real);
    if (const auto* flag = std::get_if<bool>(&field.value_)) return std::format("{}", *flag);
    if (!std::holds_alternative<std::string>(field.value_))
      field.expect("a number, or text in quotes");
    return field.text();
  };
  if (shape_ != Shape::list) return written(*this);
  std::string joined;
  for (const Field& item : children_) joined += (joined.empty() ? "" : ",") + written(item);
  return joined;
}

const std::vector<Field>& Field::list() const {
  if (shape_ != Shape::list) expect("a list in [ ]");
  return children_;
}

const std::vector<Field>& Field::members() const {
  if (shape_ != Shape::table) expect("a table, such as { key = value }");
  return children_;
}

const Field* Field::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &Field::name_);
  return found == children_.end() ? nullptr : &*found;
}

const Field& Field::at(std::string_view key) const {
  const Field* member = find(key);
  if (member == nullptr) refuse(std::format("{} has no '{}'", name_, key));
  return *member;
}

void Field::expect_only(const std::vector<std::string>& keys) const {
  MistakeLog log;
  for (const Field& member : members()) {
    if (std::ranges::count(keys, member.name_) > 0) continue;
    log.attempt([&] {
      member.refuse(std::format("unknown key '{}'; {} takes {}", member.name_, name_,
                                list_alternatives(keys)));
    });
  }
  log.expect_none();
}

void Field::refuse(std::string_view why) const { throw Mistake(file_, first_line_, why); }

// From the end, since a line break after the opening quotes is no part of the text.
void Field::refuse_at(size_t offset, std::string_view why) const {
  const auto later_lines = std::ranges::count(std::string_view(text()).substr(offset), '\n');
  throw Mistake(file_, std::max(last_line_ - static_cast<int>(later_lines), first_line_), why);
}

void Field::expect(std::string_view what) const {
  refuse(std::format("{} must be {}", name_, what));
}

std::string quoted_for_toml(const std::string& text) {
  const toml::value<std::string> value(text);
  std::ostringstream written;
  written << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  try {
    if (toml::parse("text = " + written.str())["text"] == text) return written.str();
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): said below.
  }
  throw Error(std::format("the name {} is not UTF-8", text));
}

}  // namespace warplens
