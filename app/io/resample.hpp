// Other sizes and parts of a host image.
#pragma once

#include "core/image.hpp"

namespace warplens {

Image resample(const Image& image, Size size);

/// The image repeated, which keeps the fine detail that enlarging would smooth away.
Image tile(const Image& image, Size size);

/// The size of about this many pixels that has the shape of `shape`.
Size with_area(Size shape, int64_t pixels);

/// The rectangle must lie inside the image.
Image crop(const Image& image, int left, int top, Size size);

}  // namespace warplens
