// Ranking keys by a digit within a warp, which is the heart of a radix sort's pass.
#pragma once

#include "sort/sort.hpp"

namespace warplens::sort {

/// How many keys with this digit the warp has met before this one. Counts this one too.
template <int Radix>
__device__ unsigned rank_in_warp(unsigned digit, unsigned* warp_counts) {
  unsigned alike = whole_warp;  // The lanes that agree with this one in every bit so far.
#pragma unroll
  for (unsigned bit = 1; bit < Radix; bit *= 2) {
    // ballot(digit & bit), inverted where the bit is clear. The compiler would spend twice as much.
    unsigned agreeing;
    asm volatile(
        "{ .reg .pred set; .reg .b32 masked; and.b32 masked, %1, %2; setp.ne.u32 set, masked, 0;"
        "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
        : "=r"(agreeing)
        : "r"(digit), "r"(bit));
    alike &= agreeing;
  }
  const unsigned rank = warp_counts[digit] + __popc(alike & ((1U << lane_index()) - 1));
  __syncwarp();  // All have read the count before the last of them updates it.
  if (alike >> lane_index() == 1) warp_counts[digit] = rank + 1;
  __syncwarp();
  return rank;
}

}  // namespace warplens::sort
