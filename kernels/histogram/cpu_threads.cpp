// Each core counts a piece of the array in bins of its own, and adds them up under a lock.
#include <algorithm>
#include <array>
#include <mutex>

#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& run) {
    const Binning binning(*job.range, job.counts.size);
    std::mutex merging;
    std::ranges::fill(job.counts, 0);
    run.parallel_for(job.values.size, 131072, [&](int begin, int end) {
      std::array<unsigned, max_bins> own{};
      for (int i = begin; i < end; ++i) {
        if (is_counted(job.values[i])) ++own[binning.bin_of(job.values[i])];
      }
      const std::scoped_lock lock(merging);
      for (int bin = 0; bin < job.counts.size; ++bin) job.counts[bin] += own[bin];
    });
  });
}

const Registration registration{prepare, {.idea = "Every core, with bins of its own"}};

}  // namespace
}  // namespace warplens::histogram
