#pragma once

#include "clone/clone.hpp"
#include "clone/patch.hpp"
#include "core/inspection.hpp"

namespace warplens::clone {

/// The patch in its surroundings: its mask, and the values that the sweeps leave.
Illustration show_mask(const Image& picture, const Patch& patch);
Illustration show_field(const Image& picture, const Patch& patch, Method method,
                        std::span<const float> field);

}  // namespace warplens::clone
