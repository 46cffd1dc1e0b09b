#pragma once

#include <cstdint>
#include <vector>

#include "core/image.hpp"

namespace warplens {

/// A host picture as the bytes of an EXR file, in 32-bit floats.
std::vector<uint8_t> encode_exr(const Image& picture);

}  // namespace warplens
