// Fills the registers that hold constants, indices and sizes.
#pragma once

#include "simulator/executor/launch.hpp"
#include "simulator/executor/warp.hpp"

namespace warplens::sim {

/// All but the block's index.
void fill_presets(const Launch& launch, Warp& warp);

void fill_block_index(const Launch& launch, Warp& warp, const Triple& block_index);

}  // namespace warplens::sim
