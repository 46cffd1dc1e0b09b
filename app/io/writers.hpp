// The formats that OpenCV would write slowly or wrongly. Nothing outside this folder includes this.
// Each takes a picture on the host.
#pragma once

#include <string>
#include <vector>

#include "core/image.hpp"

namespace warplens {

/// For an opaque Format::rgba8 or grey8. Chroma is halved both ways. Empty if a side is too long.
std::string encode_jpeg(const Image& image, int quality);
/// Adds a block of EXIF data, unless that is empty.
std::string with_exif_segment(std::string jpeg, std::string_view exif);

/// For Format::rgba8 or grey8.
std::string encode_png(const Image& image, std::string_view exif);

/// In 32-bit floats.
std::vector<uint8_t> encode_exr(const Image& picture);

}  // namespace warplens
