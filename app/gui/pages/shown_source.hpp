// The parts of a source file that a view or an exported lesson shows.
#pragma once

#include "classroom/lesson.hpp"
#include "gui/pages/code_text.hpp"

namespace warplens::gui {

struct ShownSource {
  std::string title;
  std::vector<CodeLine> lines;

  bool operator==(const ShownSource&) const = default;
};

/// Without the comment that opens the file, which is shown above them as its explanation.
std::vector<CodeLine> code_lines_of(const std::string& file);

/// A plain kernel with the comment above it, or a rung's file without its set-up.
std::vector<CodeLine> kernel_lines_of(const Version& version);

/// "blur/1_naive.cu", or the bare name of a user's file.
std::string file_name_of(const Version& version);

/// What a lesson shows of a version: its file, or only its kernel where the file has several.
ShownSource source_for_lesson(const Version& version, const Navigation& navigation);

ShownSource source_of_listing(const Exhibit& exhibit);

/// The kernels of two versions, with the lines marked that only one of them has.
std::array<ShownSource, 2> sources_side_by_side(const Version& left, const Version& right);

}  // namespace warplens::gui
