// From every thread's range to one for the whole grid, within a launch.
#pragma once

#include "reduce/reduce.hpp"

namespace warplens::reduce {

/// The warp's range, in every lane. Shuffles pass values from register to register.
__device__ inline Range warp_range(Range range) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    range = merge(range, Range{__shfl_xor_sync(whole_warp, range.lowest, distance),
                               __shfl_xor_sync(whole_warp, range.highest, distance)});
  }
  return range;
}

/// The range of a block of whole warps, in every thread.
__device__ inline Range block_range(Range range) {
  __shared__ Range warp_ranges[warp_size];
  range = warp_range(range);
  if (lane_index() == 0) warp_ranges[warp_index()] = range;
  __syncthreads();  // Every warp's range is written before any is read.
  const bool has_warp = lane_index() < static_cast<int>(blockDim.x / warp_size);
  return warp_range(has_warp ? warp_ranges[lane_index()] : empty_range());
}

/// Each block leaves its range here, and the last one to finish merges them all.
struct GridRange {
  Span<Range> block_ranges;
  Span<unsigned> finished_blocks;  ///< Zero it before the launch.

  GridRange(Setup& setup, int blocks)
      : block_ranges(setup.scratch<Range>(blocks)), finished_blocks(setup.scratch<unsigned>(1)) {}

  __device__ void contribute(Range range, Range* result) const {
    __shared__ bool last;
    range = block_range(range);
    if (threadIdx.x == 0) {
      block_ranges[blockIdx.x] = range;
      __threadfence();  // Whoever sees the count go up must also see the range.
      last = atomicAdd(finished_blocks.data, 1) == gridDim.x - 1;
      __threadfence();
    }
    __syncthreads();  // Thread 0 tells the rest.
    if (!last) return;
    for (int i = threadIdx.x; i < block_ranges.size; i += blockDim.x) {
      range = merge(range, block_ranges[i]);
    }
    range = block_range(range);
    if (threadIdx.x == 0) *result = range;
  }
};

}  // namespace warplens::reduce
