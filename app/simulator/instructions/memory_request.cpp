#include "simulator/instructions/memory_request.hpp"

namespace warplens::sim {

void note_release(const Instruction& instruction, const Warp& warp) {
  if (std::optional<RaceCheck>& check = warp.block->observers.race_check)
    check->order.release(warp.index, (instruction.order & ordering::within_block) != 0);
}

void note_poll(Warp& warp, const Region& region) {
  warp.note_poll();
  // What the grid's own barrier orders is known exactly.
  if (region.space == Space::global && region.address == warp.block->launch.grid_barrier) return;
  if (std::optional<RaceCheck>& check = warp.block->observers.race_check)
    check->order.acquire(warp.index);
}

Access access_of(const Instruction& instruction, const Warp& warp, LaneMask lanes) {
  Access access{instruction.space, instruction.access, instruction.bytes, warp.index, lanes};
  const Slot base = instruction.operands().front();
  const uint64_t offset = instruction.offset;
  if (instruction.has_short_address) {
    const auto* bases = warp.values<uint32_t>(base);
    for (int lane = 0; lane < warp_size; ++lane)
      access.addresses[lane] = bases[lane] + static_cast<uint32_t>(offset);
  } else {
    const auto* bases = warp.values<uint64_t>(base);
    for (int lane = 0; lane < warp_size; ++lane) access.addresses[lane] = bases[lane] + offset;
  }
  return access;
}

WARPLENS_VECTORISED LaneMask lanes_with_filler(const RegionAccess& access, const void* values) {
  const auto* bytes = static_cast<const uint8_t*>(values);
  const uint8_t filler = access.region->written->filler;
  const int shift = std::countr_zero(static_cast<unsigned>(access.bytes));
  LaneMask lanes = 0;
  for (int first = 0; first < warp_size << shift; first += warp_size) {
    const LaneMask found = lanes_where([&](int i) { return bytes[first + i] == filler; });
    for (const int i : EachLane{found}) lanes |= lane_bit((first + i) >> shift);
  }
  return lanes & access.lanes;
}

void mark_written(const RegionAccess& access, LaneMask lanes) {
  const Region& region = *access.region;
  if (lanes == all_lanes && access.is_whole_row()) {
    region.written->mark(region.first + access.offsets[0], warp_size * access.bytes);
    return;
  }
  for (const int lane : EachLane{lanes})
    region.written->mark(region.first + access.offsets[lane], access.bytes);
}

}  // namespace warplens::sim
