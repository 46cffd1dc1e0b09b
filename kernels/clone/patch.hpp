// From a source image to the patch that the versions blend.
#pragma once

#include "core/parameters.hpp"

namespace warplens::clone {

struct Patch {
  Image pixels;  ///< Its alpha is the mask.
  Point corner;  ///< In the picture.
};

/// The smallest rectangle that holds all of the mask that lies on the picture, or one pixel outside
/// the mask where none does. The mask is the source's alpha where that is at least a half, or, for
/// an opaque source, every pixel that is not pure white.
Patch cut_patch(const Image& source, Point offset, Size picture);

/// What is pasted where no source is given: a banded planet, on the footprint of cs344's own patch.
Image draw_source();

}  // namespace warplens::clone
