// The list of recent files, which outlives the window. docs/window.md gives its format.
#pragma once

#include <filesystem>
#include <vector>

namespace warplens::gui {

/// Newest first. Throws Error if the list is damaged, or of a later format.
std::vector<std::filesystem::path> read_recent_files();

/// Puts a file at the top of the stored list, and returns the list. A list that cannot be read is
/// left as it is.
std::vector<std::filesystem::path> add_recent_file(const std::filesystem::path& file);

}  // namespace warplens::gui
