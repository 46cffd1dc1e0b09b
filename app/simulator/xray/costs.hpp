// What a request costs the memory system of a card of compute capability 7.5 to 9.0.
#pragma once

#include "simulator/memory/access.hpp"

namespace warplens::sim {

struct Cost {
  int actual = 0;
  int ideal = 0;
};

/// For global memory, in 32-byte sectors.
Cost sectors_of(const Access& access);

/// For shared memory, in passes over its 32 banks.
Cost wavefronts_of(const Access& access);

/// How many lanes have the address of a lower lane.
int repeats_in(const Access& access);

}  // namespace warplens::sim
