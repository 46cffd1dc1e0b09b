// Where control can go in decoded code.
#pragma once

#include "simulator/decoder/program.hpp"

namespace warplens::sim {

/// A run of instructions that is entered only at its start and left only at its end.
struct BasicBlock {
  static constexpr size_t none = SIZE_MAX;

  size_t begin = 0;
  size_t end = 0;
  size_t falls_to = none;
  size_t branches_to = none;
};

/// Whether the next instruction can be the next to run in its function.
bool falls_through(const Instruction& instruction);

/// In the order of the code, which must end with a branch, an exit or a return.
std::vector<BasicBlock> basic_blocks_of(const std::vector<Instruction>& code);

/// Sets each branch's `parting`.
void mark_partings(std::vector<Instruction>& code);

}  // namespace warplens::sim
