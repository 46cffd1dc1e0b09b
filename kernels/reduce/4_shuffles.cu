// Warp shuffles.
//
// Lanes of a warp can read one another's registers, which takes neither shared memory nor a
// barrier. Each warp folds its own values so, and the first warp then folds the warps' answers.
//
// Watch the time: one barrier is left of eight.
#include "reduce/grid_range.cuh"
#include "reduce/levels.cuh"

namespace warplens::reduce {
namespace {

template <class Value>
__global__ void fold_shuffling(const Value* values, int count, Range* block_ranges) {
  __shared__ Range warp_ranges[warp_size];
  Range range = warp_range(own_range(values, count));  // Five shuffles of each end.
  if (lane_index() == 0) warp_ranges[warp_index()] = range;
  __syncthreads();  // Every warp's answer is written.
  if (warp_index() > 0) return;
  range =
      warp_range(threadIdx.x < blockDim.x / warp_size ? warp_ranges[threadIdx.x] : empty_range());
  if (threadIdx.x == 0) block_ranges[blockIdx.x] = range;
}

Launch prepare(const Job& job, Setup& setup) {
  return launch_levels(job, setup, fold_shuffling<float>, fold_shuffling<Range>);
}

const Registration registration{prepare,
                                {.idea = "Warp shuffles", .block_sizes = whole_warps(256)}};

}  // namespace
}  // namespace warplens::reduce
