// The sort and repair stages of the CPU versions.
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "redeye/pupil.hpp"
#include "sort/sort.hpp"

namespace warplens::redeye {
namespace {

/// `ranking` holds the pixels' indices by rising score.
void repair(const Job& job, const unsigned* ranking, Run& run) {
  for (int y = 0; y < job.input.height; ++y) {
    std::copy_n(job.input.row(y), job.input.width, job.output.row(y));
  }
  const int reach = mend_reach(job.repair);
  int places_left = job.repair.count;
  for (int rank = job.input.pixel_count() - 1; rank >= 0 && places_left > 0; --rank) {
    const int place = static_cast<int>(ranking[rank]);
    if (job.repair.method == Method::peaks) {
      if (job.scores.data[place] <= job.repair.threshold) break;
      if (rank % 4096 == 0) run.stop_if_cancelled();
      if (!may_be_eye(job, place) || !is_eye<Alone>(job, place)) continue;
    }
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) mend(job, place, dx, dy);
    }
    --places_left;
  }
}

/// For `auto`. A pyramid has too many scores for a CPU to sort, so only its red peaks are sorted.
void list_best_places(const Job& job, Run& run) {
  std::vector<std::pair<float, int>> peaks;
  for (int place = 0; place < job.input.pixel_count(); ++place) {
    if (place % (1 << 20) == 0) run.stop_if_cancelled();
    if (may_be_eye(job, place) && is_eye<Alone>(job, place))
      peaks.emplace_back(job.scores.data[place], place);
  }
  std::ranges::sort(peaks, std::greater());
  peaks.resize(std::min<size_t>(peaks.size(), job.repair.count));
  for (const auto& [score, place] : peaks) mend(job, place, 0, 0);
}

}  // namespace

Launch prepare_sort_and_repair_on_cpu(const Job& job, Setup& setup) {
  if (job.repair.only_lists())
    return setup.launch([=](Run& run) { run.stage("sort", [&] { list_best_places(job, run); }); });
  const int count = job.input.pixel_count();
  const sort::Pairs<unsigned> pairs = sort::scratch_pairs(setup, count);
  const sort::Pairs<unsigned> sorted = sort::scratch_pairs(setup, count);
  const Launch sort_pairs = setup.prepare(sort::Job{count, pairs.read_only(), sorted});
  return setup.launch([=](Run& run) {
    run.stage("sort", [&] {
      for (int i = 0; i < count; ++i) {
        pairs.keys[i] = sort_key(job.scores.data[i]);
        pairs.values[i] = i;
      }
      sort_pairs(run);
    });
    run.stage("repair", [&] { repair(job, sorted.values, run); });
  });
}

}  // namespace warplens::redeye
