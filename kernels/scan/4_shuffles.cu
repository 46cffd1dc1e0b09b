// Warp shuffles in place of the tree.
//
// Within a warp, Hillis and Steele's five steps cost nothing extra, since idle lanes would save
// nothing. Warps scan in registers, and only their totals meet in shared memory.
//
// Watch the time: two barriers are left of twenty, and what remains is the two trips through
// memory.
#include "scan/levels.cuh"

namespace warplens::scan {
namespace {

__global__ void scan_shuffling(Span<const unsigned> values, unsigned* sums, unsigned* totals) {
  const int i = 2 * thread_x();
  const unsigned first = value_or_zero(values, i), second = value_or_zero(values, i + 1);
  const unsigned before = block_exclusive_sum(first + second);  // In core/device.cuh.
  if (i < values.size) sums[i] = before;
  if (i + 1 < values.size) sums[i + 1] = before + first;
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = before + first + second;
}

Launch prepare(const Job& job, Setup& setup) { return launch_levels(job, setup, scan_shuffling); }

const Registration registration{prepare,
                                {.idea = "Warp shuffles", .block_sizes = whole_warps(256)}};

}  // namespace
}  // namespace warplens::scan
