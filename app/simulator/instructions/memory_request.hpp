// What loads, stores and atomics share.
#pragma once

#include "simulator/executor/block.hpp"
#include "simulator/instructions/lanewise.hpp"
#include "simulator/memory/windows.hpp"

namespace warplens::sim {

/// Takes the modifiers that order an access among threads. Every access here is as strong as the
/// strongest. Returns whether it had any.
inline bool take_ordering(Decoding& decoding) {
  decoding.take_one_of({"cta", "gpu", "sys"});
  return decoding.take_one_of({"volatile", "relaxed", "acquire", "release", "acq_rel", "sc"})
      .has_value();
}

/// Locates the lanes' data, lets `move(access)` work on it, and shows that to the observers. The
/// address is the first operand. Generic addresses make one access for each space among them.
template <class Move>
void request(const Instruction& instruction, Warp& warp, LaneMask lanes, const Move& move) {
  Access access(instruction.space, instruction.access, instruction.bytes, warp.index, lanes);
  access.elements = std::max<int>(instruction.result_count, 1);
  access.computed_elements = instruction.computed_results;
  const Slot base = instruction.slots[instruction.result_count];
  const uint64_t offset = instruction.offset;
  if (instruction.has_short_address) {
    const auto* bases = warp.values<uint32_t>(base);
    for (int lane = 0; lane < warp_size; ++lane)
      access.addresses[lane] = bases[lane] + static_cast<uint32_t>(offset);
  } else {
    const auto* bases = warp.values<uint64_t>(base);
    for (int lane = 0; lane < warp_size; ++lane) access.addresses[lane] = bases[lane] + offset;
  }
  if (instruction.may_poll && !instruction.is_result_unused) warp.polled = true;

  for (LaneMask left = lanes; left != 0; left &= ~access.lanes) {
    if (instruction.space == Space::generic) {
      access.space = space_of(access.addresses[first_lane(left)]);
      access.lanes = 0;
      access.uninitialised_lane = -1;
      for (const int lane : EachLane{left}) {
        if (space_of(access.addresses[lane]) != access.space) continue;
        access.lanes |= lane_bit(lane);
        access.addresses[lane] -= window_of(access.space);
      }
    }
    warp.block->memory.locate(access);
    move(access);
    warp.block->observers.on_access(instruction, access);
  }
}

}  // namespace warplens::sim
