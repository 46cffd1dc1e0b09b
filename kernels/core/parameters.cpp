#include "core/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "core/errors.hpp"

namespace warplens {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, std::string_view text) {
  throw UsageError(
      std::format("{} must be {}, not '{}'", parameter.name, parameter.describe_range(), text));
}

template <class Number>
Number parse_number(const Parameter& parameter, std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) refuse(parameter, text);
  return number;
}

bool is_legal(const Parameter& parameter, const Value& value) {
  if (value.index() != parameter.default_value.index()) return false;
  const auto in_range = [&](double number) {
    return number >= parameter.minimum && number <= parameter.maximum;
  };
  switch (parameter.type) {
    case Parameter::Type::integer: return in_range(std::get<int>(value));
    case Parameter::Type::real: return in_range(std::get<double>(value));
    case Parameter::Type::choice:
      return std::ranges::count(parameter.choices, std::get<std::string>(value)) > 0;
    case Parameter::Type::point:
      return in_range(std::get<Point>(value).x) && in_range(std::get<Point>(value).y);
    case Parameter::Type::image: break;
  }
  const auto& image = std::get<Image>(value);
  return image.empty() || (in_range(image.size().width) && in_range(image.size().height));
}

}  // namespace

Value Parameter::parse(std::string_view text) const {
  Value value = std::string(text);
  if (type == Type::integer) value = parse_number<int>(*this, text);
  if (type == Type::real) value = parse_number<double>(*this, text);
  if (const size_t comma = text.find(','); type == Type::point && comma != std::string_view::npos) {
    value = Point{parse_number<int>(*this, text.substr(0, comma)),
                  parse_number<int>(*this, text.substr(comma + 1))};
  }
  if (!is_legal(*this, value)) refuse(*this, text);
  return value;
}

void Parameter::validate(const Value& value) const {
  if (!is_legal(*this, value)) refuse(*this, to_string(value));
}

std::string Parameter::describe_range() const {
  switch (type) {
    case Type::integer: return std::format("a whole number from {} to {}", minimum, maximum);
    case Type::real: return std::format("a number from {} to {}", minimum, maximum);
    case Type::choice: return list_alternatives(choices);
    case Type::point: return std::format("X,Y in whole numbers from {} to {}", minimum, maximum);
    case Type::image: break;
  }
  return std::format("an image of up to {0}x{0} pixels", maximum);
}

std::string to_string(const Value& value) {
  if (const auto* integer = std::get_if<int>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return std::format("{}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* point = std::get_if<Point>(&value))
    return std::format("{},{}", point->x, point->y);
  const auto& image = std::get<Image>(value);
  return image.empty() ? "none" : std::format("{}x{}", image.size().width, image.size().height);
}

std::string list_alternatives(const std::vector<std::string>& names) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += names[i];
  }
  return text;
}

}  // namespace warplens
