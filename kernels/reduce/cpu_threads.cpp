// Each core folds pieces of the array, a vector at a time, and merges its answer under a lock.
#include <mutex>

#include "core/simd.hpp"
#include "reduce/reduce.hpp"

namespace warplens::reduce {
namespace {

WARPLENS_VECTORISED Range range_of(const float* values, int count) {
  Floats lowest = Floats{} + empty_range().lowest;
  Floats highest = Floats{} + empty_range().highest;
  int i = 0;
  for (; i + simd_lanes <= count; i += simd_lanes) {
    const Floats next = *reinterpret_cast<const Floats*>(values + i);
    lowest = next < lowest ? next : lowest;
    highest = next > highest ? next : highest;
  }
  Range range = empty_range();
  for (int lane = 0; lane < simd_lanes; ++lane) range = merge(range, {lowest[lane], highest[lane]});
  for (; i < count; ++i) range = merge(range, values[i]);
  return range;
}

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& run) {
    std::mutex merging;
    *job.range = empty_range();
    run.parallel_for(job.values.size, 65536, [&](int begin, int end) {
      const Range piece = range_of(&job.values[begin], end - begin);
      const std::scoped_lock lock(merging);
      *job.range = merge(*job.range, piece);
    });
  });
}

const Registration registration{prepare, {.idea = "Every core, with vector instructions"}};

}  // namespace
}  // namespace warplens::reduce
