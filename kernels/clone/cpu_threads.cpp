// Vector instructions, on as many cores as pay. Waking the cores costs more than a small patch's
// whole sweep, so there each of the three channels gets a core for all of its sweeps. For
// method=converged, the cores share the rows of each level of multigrid.
#include <algorithm>

#include "clone/multigrid.hpp"
#include "core/simd.hpp"

namespace warplens::clone {
namespace {

constexpr int piece = 1 << 17;

const Floats* at(const float* address) { return reinterpret_cast<const Floats*>(address); }

WARPLENS_VECTORISED void sweep_cells(const Field& field, int sweep, int begin, int end) {
  const float* from = field.values[sweep % 2];
  float* to = field.values[1 - sweep % 2];
  // A channel's first and last rows are never interior, and their neighbours may be another core's.
  const int channel_size = field.size() / 3;
  const int channel_start = begin / channel_size * channel_size;
  int i = std::max(begin, channel_start + field.width);
  end = std::min(end, channel_start + channel_size - field.width);
  for (; i + simd_lanes <= end; i += simd_lanes) {
    Floats next = (*at(from + i - 1) + *at(from + i + 1) + *at(from + i - field.width) +
                   *at(from + i + field.width)) /
                      4 +
                  *at(field.guide + i);
    next = next < 0 ? 0 : next;
    next = next > 1 ? 1 : next;
    *reinterpret_cast<Floats*>(to + i) =
        next >= 0 ? next : *at(from + i);  // A NaN guide fails this.
  }
  for (; i < end; ++i) sweep_cell(field, from, to, i);
}

Launch prepare(const Job& job, Setup& setup) {
  if (job.method == Method::converged) return prepare_multigrid_on_cpu(job, setup);
  const Field field(job, setup);
  const int channel_size = field.size() / 3;
  const int pieces = divide_up(channel_size, piece);
  const Launch sweeps = setup.launch([=](Run& run) {
    const int sweeps_a_task = pieces == 1 ? std::max(job.iterations, 1) : 1;
    for (int first = 0; first < job.iterations; first += sweeps_a_task) {
      run.parallel_for(3 * pieces, 1, [&](int task, int /*end*/) {
        const int start = task / pieces * channel_size;
        const int begin = task % pieces * piece;
        for (int sweep = first; sweep < first + sweeps_a_task; ++sweep) {
          run.stop_if_cancelled();
          sweep_cells(field, sweep, start + begin, start + std::min(begin + piece, channel_size));
        }
      });
    }
  });
  return with_start_and_paste_on_cpu(job, field, sweeps, field.values[job.iterations % 2], setup);
}

const Registration registration{prepare, {.idea = "Several cores, with vector instructions"}};

}  // namespace
}  // namespace warplens::clone
