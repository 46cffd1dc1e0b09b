// Source code as text: its colours, its differences, and PTX made readable.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplens::gui {

struct CodePiece {
  enum class Kind : uint8_t { plain, keyword, cuda, number, comment };

  std::string_view text;
  Kind kind = Kind::plain;

  bool operator==(const CodePiece&) const = default;
};

/// One line of CUDA or PTX. The pieces together are the line.
std::vector<CodePiece> colour_line(std::string_view line);

/// A part of a line that is too long for its pane.
struct CodeRow {
  size_t indent = 0;  ///< In letters.
  std::string_view text;

  bool operator==(const CodeRow&) const = default;
};

/// At spaces where it can. There is always one row at least.
std::vector<CodeRow> wrap_line(std::string_view line, size_t columns);

struct CodeLine {
  enum class Change : uint8_t { none, added, removed, differs };

  std::string text;
  int number = 0;  ///< In the source file; zero for none.
  Change change = Change::none;

  bool operator==(const CodeLine&) const = default;
};

/// The fewest lines to remove from `before` and to add, among those that stay.
std::vector<CodeLine> diff_lines(const std::vector<std::string_view>& before,
                                 const std::vector<std::string_view>& after);

/// Without its debugging directives and with short names. Lines have the numbers of their source.
std::vector<CodeLine> readable_ptx(std::string_view ptx);

}  // namespace warplens::gui
