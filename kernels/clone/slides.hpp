#pragma once

#include "clone/patch.hpp"
#include "core/inspection.hpp"

namespace warplens::clone {

/// The patch in its surroundings: its mask, and the values that the sweeps leave.
Illustration show_mask(const Image& picture, const Patch& patch);
Illustration show_field(const Image& picture, const Patch& patch, std::span<const float> field);

}  // namespace warplens::clone
