// The tree in shared memory.
//
// A block folds its values on chip, with a barrier between levels, so a few launches do for all.
// At each level the threads at multiples of twice the stride work: a few lanes of every warp, while
// the others wait for them.
//
// Watch the launches fall. On an H200 the time rises, for the warps are divergent and mostly idle.
#include "reduce/levels.cuh"

namespace warplens::reduce {
namespace {

template <class Value>
__global__ void fold_divergent(const Value* values, int count, Range* block_ranges) {
  __shared__ Range ranges[1024];
  const unsigned i = threadIdx.x;
  ranges[i] = own_range(values, count);
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();  // The level below is finished.
    if (i % (2 * stride) == 0 && i + stride < blockDim.x)
      ranges[i] = merge(ranges[i], ranges[i + stride]);
  }
  if (i == 0) block_ranges[blockIdx.x] = ranges[0];
}

Launch prepare(const Job& job, Setup& setup) {
  return launch_levels(job, setup, fold_divergent<float>, fold_divergent<Range>);
}

const Registration registration{prepare,
                                {.idea = "A tree in shared memory, divergent",
                                 .block_sizes = whole_warps(256),
                                 .steps = Steps::at_barriers}};

}  // namespace
}  // namespace warplens::reduce
