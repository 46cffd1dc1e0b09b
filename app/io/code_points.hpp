// What the numbers of ITU-T H.273 mean. An unknown one throws UnusableProfile.
#pragma once

#include "io/colour_space.hpp"

namespace warplens {

/// Of the samples that `decode_signal` gives.
Colorimetry colorimetry_of(const CodePoints& code);

/// Undoes what no ICC profile describes: a narrow range, and the HDR encodings PQ and HLG, which
/// become floats with 1 for diffuse white. Any other picture is returned as it is.
Image decode_signal(const Image& image, const CodePoints& code);

}  // namespace warplens
