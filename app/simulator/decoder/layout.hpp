#pragma once

#include "simulator/decoder/program.hpp"

namespace warplens::sim {

/// The executor always runs the lanes that are furthest behind, so lanes that have parted meet
/// again at the first instruction that they have in common. For that to be the right one, this
/// puts each piece of code after all that leads to it, keeps loops in one piece, and sends all of
/// a loop's back edges through one branch at its end.
void order_for_reconvergence(std::vector<Instruction>& code);

}  // namespace warplens::sim
