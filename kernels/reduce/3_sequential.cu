// Sequential addressing.
//
// The same tree, but each level folds the upper half onto the lower. The threads that work are
// now side by side, so a warp is either all busy or skips the level altogether.
//
// Watch the time against the rung below: the same merges, in far fewer warp instructions.
#include "reduce/levels.cuh"

namespace warplens::reduce {
namespace {

template <class Value>
__global__ void fold_sequential(const Value* values, int count, Range* block_ranges) {
  __shared__ Range ranges[1024];
  const unsigned i = threadIdx.x;
  ranges[i] = own_range(values, count);
  for (unsigned left = blockDim.x; left > 1; left = (left + 1) / 2) {
    __syncthreads();  // The level below is finished.
    if (i < left / 2) ranges[i] = merge(ranges[i], ranges[i + (left + 1) / 2]);
  }
  if (i == 0) block_ranges[blockIdx.x] = ranges[0];
}

Launch prepare(const Job& job, Setup& setup) {
  return launch_levels(job, setup, fold_sequential<float>, fold_sequential<Range>);
}

const Registration registration{prepare,
                                {.idea = "Sequential addressing",
                                 .block_sizes = whole_warps(256),
                                 .steps = Steps::at_barriers}};

}  // namespace
}  // namespace warplens::reduce
