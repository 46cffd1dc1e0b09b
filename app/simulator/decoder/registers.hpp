#pragma once

#include "simulator/decoder/program.hpp"

namespace warplens::sim {

/// Turns the program's register numbers into places in a warp's file. PTX names a new register for
/// nearly every value, so those that live within one basic block share places, to stay in cache.
/// It also notes in each instruction what becomes of its results.
void place_registers(Program& program, const std::vector<Width>& widths);

}  // namespace warplens::sim
