#pragma once

#include "core/parameters.hpp"

namespace warplens {

/// The part of a host image inside an outline, resized by `scale`, as a transparent rgba8 image.
/// The outline closes itself, and its points must lie in the image.
Image cut_out(const Image& image, const Points& outline, double scale);

/// The size of the rectangle around an outline.
Size extent_of(const Points& outline);

}  // namespace warplens
