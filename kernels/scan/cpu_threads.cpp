// The cores total the pieces, one core scans those few totals, and the cores scan each piece from
// its start. The array is read twice, so this needs several cores to beat one.
#include <numeric>

#include "scan/scan.hpp"

namespace warplens::scan {
namespace {

constexpr int piece = 65536;

Launch prepare(const Job& job, Setup& setup) {
  const Span<unsigned> starts = setup.scratch<unsigned>(divide_up(job.values.size, piece));
  return setup.launch([=](Run& run) {
    const unsigned* values = job.values.data;
    run.parallel_for(job.values.size, piece, [&](int begin, int end) {
      starts[begin / piece] = std::accumulate(values + begin, values + end, 0U);
    });
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    run.parallel_for(job.values.size, piece, [&](int begin, int end) {
      std::exclusive_scan(values + begin, values + end, &job.sums[begin], starts[begin / piece]);
    });
  });
}

const Registration registration{prepare, {.idea = "Every core: total, then scan"}};

}  // namespace
}  // namespace warplens::scan
