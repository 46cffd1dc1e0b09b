// The cores count what each piece keeps, one core scans those few counts, and the cores write
// each piece's indices from its start. No branch depends on a value, so none is mispredicted.
#include <algorithm>
#include <utility>

#include "compact/compact.hpp"

namespace warplens::compact {
namespace {

constexpr int piece = 65536;

Launch prepare(const Job& job, Setup& setup) {
  const int pieces = divide_up(job.values.size, piece);
  const Span<unsigned> starts = setup.scratch<unsigned>(pieces + 1);
  return setup.launch([=](Run& run) {
    const float* values = job.values.data;
    const auto keeps = [threshold = job.threshold](float value) { return value > threshold; };
    run.parallel_for(job.values.size, piece, [&](int begin, int end) {
      starts[begin / piece] = std::count_if(values + begin, values + end, keeps);
    });
    unsigned total = 0;
    for (int i = 0; i < pieces; ++i) total += std::exchange(starts[i], total);
    *job.count = starts[pieces] = total;
    run.parallel_for(job.values.size, piece, [&](int begin, int /*end*/) {
      const unsigned last = starts[begin / piece + 1];
      for (unsigned place = starts[begin / piece], i = begin; place < last; ++i) {
        job.indices[place] = i;
        place += keeps(values[i]) ? 1 : 0;
      }
    });
  });
}

const Registration registration{prepare, {.idea = "Every core: count, then write"}};

}  // namespace
}  // namespace warplens::compact
