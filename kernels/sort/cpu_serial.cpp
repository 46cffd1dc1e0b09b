// The reference: the standard library's stable sort, on one core.
#include <algorithm>

#include "sort/sort.hpp"

namespace warplens::sort {
namespace {

struct Pair {
  unsigned key;
  unsigned value;
};

Launch prepare(const Job& job, Setup& setup) {
  const Span<Pair> pairs = setup.scratch<Pair>(job.count);
  return setup.launch([=](Run& run) {
    for (int i = 0; i < job.count; ++i) pairs[i] = {job.input.keys[i], job.input.values[i]};
    unsigned comparisons = 0;
    std::ranges::stable_sort(pairs, [&](Pair a, Pair b) {
      if (++comparisons % 65536 == 0) run.stop_if_cancelled();
      return a.key < b.key;
    });
    for (int i = 0; i < job.count; ++i) {
      job.output.keys[i] = pairs[i].key;
      job.output.values[i] = pairs[i].value;
    }
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::sort
