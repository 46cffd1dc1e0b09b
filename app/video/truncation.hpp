#pragma once

#include <filesystem>
#include <string_view>

namespace warplens {

/// Whether the file ends before its own structure does, in a format for which FFmpeg would not say
/// so. `format` is FFmpeg's name.
bool is_cut_short(const std::filesystem::path& path, std::string_view format);

/// As a file does that got its whole size before its download stopped. Some whole files do too.
bool ends_in_zeros(const std::filesystem::path& path);

}  // namespace warplens
