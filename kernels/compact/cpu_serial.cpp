// The reference: one core appends each index that it keeps.
#include "compact/compact.hpp"

namespace warplens::compact {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& /*run*/) {
    unsigned count = 0;
    for (int i = 0; i < job.values.size; ++i) {
      if (job.values[i] > job.threshold) job.indices[count++] = i;
    }
    *job.count = count;
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::compact
