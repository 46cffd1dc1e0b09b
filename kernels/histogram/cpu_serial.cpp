// The reference: one core counts the values in turn.
#include <algorithm>

#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& /*run*/) {
    const Binning binning(*job.range, job.counts.size);
    std::ranges::fill(job.counts, 0);
    for (const float value : job.values) {
      if (is_counted(value)) ++job.counts[binning.bin_of(value)];
    }
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::histogram
