// Image files, through OpenCV. Every failure is an Error of one line that names the file.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/image.hpp"

namespace warplens {

inline constexpr std::array<std::string_view, 10> image_extensions{
    ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".exr", ".hdr", ".pfm"};

bool has_image_extension(const std::filesystem::path& path);

/// The picture upright, as Format::rgba8, rgba16 or rgba32f. Its content says what it is, and its
/// extension does not matter.
Image load_image(const std::filesystem::path& path);

/// The same from memory. `name` is for messages.
Image decode_image(std::string_view bytes, const std::string& name);

/// Throws UsageError unless the extension names a format.
void expect_image_extension(const std::filesystem::path& path);

/// Saves atomically, in the format of the extension. Returns what that format could not hold, to be
/// said to the user, or nothing.
std::string save_image(const std::filesystem::path& path, const Image& image);

}  // namespace warplens
