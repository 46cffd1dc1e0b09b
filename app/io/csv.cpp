#include "io/csv.hpp"

#include <format>

namespace warplens {

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string to_csv(const Table& table) {
  std::string text;
  const auto add_row = [&](const std::vector<Table::Cell>& row) {
    for (const Table::Cell& cell : row) {
      const auto* number = std::get_if<double>(&cell);
      text += number == nullptr ? csv_text(std::get<std::string>(cell))
                                : std::format("{:.10g}", *number);
      text += &cell == &row.back() ? '\n' : ',';
    }
  };
  add_row({table.columns.begin(), table.columns.end()});
  for (const auto& row : table.rows) add_row(row);
  return text;
}

}  // namespace warplens
