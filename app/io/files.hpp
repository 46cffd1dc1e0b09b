#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplens {

/// Throws an Error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// Writes beside the file and then renames, so the file is either the old one or the new one.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// ".png" for "Photo.PNG".
std::string lowercase_extension(const std::filesystem::path& path);

}  // namespace warplens
