// Blocks of EXIF data, through libexif. A block begins with its TIFF header.
#pragma once

#include <string>

#include "core/image.hpp"
#include "io/image_input.hpp"

namespace warplens {

struct ExifSummary {
  bool is_empty = true;  ///< No tag can be read.
  bool is_damaged = false;
  int orientation = 1;  ///< From 1 (upright) to 8.
  /// Cameras that are set to Adobe RGB say so here, and embed no profile.
  bool means_adobe_rgb = false;
};

ExifSummary summarise_exif(std::string_view block);

/// The block for an upright sRGB picture of this size, with no thumbnail.
std::string exif_for_saving(std::string_view block, Size size);

/// A TIFF file keeps these tags among its own. Empty if it has none.
std::string exif_of_tiff(ImageInput& input);

}  // namespace warplens
