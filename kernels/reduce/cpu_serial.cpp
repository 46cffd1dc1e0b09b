// The reference: one core folds the values in turn.
#include "reduce/reduce.hpp"

namespace warplens::reduce {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& /*run*/) {
    Range range = empty_range();
    for (const float value : job.values) range = merge(range, value);
    *job.range = range;
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::reduce
