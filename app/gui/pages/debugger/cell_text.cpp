#include "gui/pages/debugger/cell_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

namespace warplens::gui {
namespace {

std::string rounded_to(double number, int digits) {
  const double size = std::abs(number);
  if (size >= 1e6 && size < 1e9)
    return std::format("{:.{}f}M", number / 1e6, digits > 2 && size < 1e7 ? 1 : 0);
  if (size >= 1e3 && size < 1e6)
    return std::format("{:.{}f}k", number / 1e3, digits > 2 && size < 1e4 ? 1 : 0);
  if (size >= 10 && size < 1e3)
    return std::format("{:.{}f}", number, std::max(digits - (size < 100 ? 2 : 3), 0));
  std::string text = std::format("{:.{}g}", number, digits);
  if (size < 1 && text.find("0.") <= 1) text.erase(text.find("0."), 1);
  if (const size_t power = text.find('e'); power != std::string::npos && text[power + 2] == '0')
    text.erase(power + 2, 1);
  return text;
}

}  // namespace

std::vector<std::string> shorten_numbers(std::vector<std::string> numbers,
                                         const std::function<bool(const std::string&)>& fits) {
  if (std::ranges::all_of(numbers, fits)) return numbers;
  const std::string longest = std::ranges::max(numbers, {}, &std::string::size);
  size_t common =
      longest.find_first_not_of("+-0123456789") == std::string::npos ? longest.size() - 1 : 0;
  for (const std::string& number : numbers) {
    if (number.empty()) continue;
    const size_t same = std::ranges::mismatch(number, longest).in1 - number.begin();
    common = number.size() == longest.size() ? std::min(common, same) : 0;
  }
  // An apostrophe is narrower, and stands for missing digits too.
  const std::string mark = fits("…" + longest.substr(common)) ? "…" : "’";
  while (common > 2 && fits(mark + longest.substr(common - 1))) --common;
  const bool loses_start = numbers.size() > 1 && common > 1 && fits(mark + longest.substr(common));
  for (std::string& text : numbers) {
    double number = 0;
    if (loses_start && !text.empty()) text.replace(0, common, mark);
    if (std::from_chars(text.data(), text.data() + text.size(), number).ptr !=
        text.data() + text.size())
      continue;
    for (int digits = 4; digits > 0 && !fits(text); --digits) text = rounded_to(number, digits);
  }
  return numbers;
}

}  // namespace warplens::gui
