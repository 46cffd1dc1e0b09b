#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warplens {

/// Quoted, and never a formula to a spreadsheet.
std::string csv_text(std::string_view text);

struct Table {
  using Cell = std::variant<std::string, double>;

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
};

std::string to_csv(const Table& table);

}  // namespace warplens
