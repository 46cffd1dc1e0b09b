// The alpha of a picture that a reader has just filled, and not yet shared.
#pragma once

#include <cstdint>

#include "core/image.hpp"

namespace warplens {

enum class AlphaKind : uint8_t { straight, premultiplied };

/// Notes whether any pixel is transparent, and makes the alpha straight.
void finish_alpha(Image& image, AlphaKind kind);

}  // namespace warplens
