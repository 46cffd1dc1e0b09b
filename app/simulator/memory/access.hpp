#pragma once

#include <cstddef>

#include "simulator/lanes.hpp"

namespace warplens::sim {

/// One warp's request to one memory.
struct Access {
  Access(Space where, AccessKind what, int size, int warp_index, LaneMask active)
      : space(where), kind(what), bytes(size), warp(warp_index), lanes(active) {}

  Space space;
  AccessKind kind;
  int bytes;  ///< A lane.
  int warp;
  LaneMask lanes;
  /// Of a vector load: how many elements it has, and a bit for each that is computed with.
  int elements = 1;
  unsigned computed_elements = 0;
  /// The first read of global memory that was never written.
  int uninitialised_lane = -1;
  int uninitialised_byte = 0;
  /// Lanes that stored what was there already.
  LaneMask unchanged = 0;
  /// An atomic that adds 1 and keeps no result, which a GPU does for many lanes at once.
  bool only_counts = false;
  bool compares_and_swaps = false;
  // Too large to clear for every request, and only the active lanes' mean anything.
  std::array<uint64_t, warp_size> addresses;
  std::array<std::byte*, warp_size> data;

  /// Given a bit for each of a lane's bytes that was never written: the first that is a fault, or
  /// -1. A wide read may carry a structure's padding, or a member that is not wanted.
  [[nodiscard]] int first_bad_byte(unsigned unwritten) const {
    if (std::popcount(unwritten) == bytes) return 0;
    const int each = bytes / elements;
    for (const int element : EachLane{computed_elements}) {
      if (std::countr_one(unwritten >> (element * each)) >= each) return element * each;
    }
    return -1;
  }

  /// "a read", for messages.
  [[nodiscard]] const char* noun() const {
    constexpr std::array nouns{"a read", "a write", "an atomic"};
    return nouns.at(static_cast<size_t>(kind));
  }
};

}  // namespace warplens::sim
