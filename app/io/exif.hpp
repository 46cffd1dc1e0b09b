#pragma once

#include <cstdint>
#include <span>

namespace warplens {

/// The orientation in an EXIF block, from 1 (upright) to 8. It is 1 where the block gives none.
/// OpenCV applies this itself only in the modes that drop alpha.
int exif_orientation(std::span<const uint8_t> block);

}  // namespace warplens
