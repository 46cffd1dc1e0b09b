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
  /// Lanes that read global memory which was never written.
  LaneMask uninitialised = 0;
  /// Lanes that stored what was there already.
  LaneMask unchanged = 0;
  /// An atomic that adds 1 and keeps no result, which a GPU does for many lanes at once.
  bool only_counts = false;
  // Too large to clear for every request, and only the active lanes' mean anything.
  std::array<uint64_t, warp_size> addresses;
  std::array<std::byte*, warp_size> data;

  /// "a read", for messages.
  [[nodiscard]] const char* noun() const {
    constexpr std::array nouns{"a read", "a write", "an atomic"};
    return nouns.at(static_cast<size_t>(kind));
  }
};

}  // namespace warplens::sim
