// The pieces of the repair that the GPU versions share.
#pragma once

#include "redeye/pupil.hpp"

namespace warplens::redeye {

/// The lanes of a warp, sharing a loop of pupil.hpp.
struct WarpTeam {
  static constexpr int size = warp_size;
  __device__ static int member() { return lane_index(); }
  __device__ static int sum(int value) { return warp_sum(value); }
};

/// Whether this lane's pixel is an eye; -1 is none. Few pixels pass the first test, and the whole
/// warp then looks at each of those together.
__device__ inline bool warp_finds_eye(const Job& job, int index) {
  bool found = false;
  for (unsigned left = __ballot_sync(whole_warp, index >= 0 && may_be_eye(job, index)); left != 0;
       left &= left - 1) {
    const int lane = __ffs(left) - 1;
    const bool verdict = is_eye<WarpTeam>(job, __shfl_sync(whole_warp, index, lane));
    if (lane == lane_index()) found = verdict;
  }
  return found;
}

__device__ inline void mend_with_block(const Job& job, int place) {
  const int reach = mend_reach(job.repair), side = 2 * reach + 1;
  for (int i = threadIdx.x; i < side * side; i += blockDim.x)
    mend(job, place, i % side - reach, i / side - reach);
}

/// The output starts as the input.
inline void copy_picture(const Job& job, Run& run) {
  if (job.repair.only_lists()) return;
  check_cuda(cudaMemcpyAsync(job.output.data, job.input.data,
                             job.input.stride * job.input.height * sizeof(uchar4),
                             cudaMemcpyDeviceToDevice, run.stream));
}

}  // namespace warplens::redeye
