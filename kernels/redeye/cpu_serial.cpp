// The reference: one core visits the whole window of every pixel.
#include "redeye/direct_match.hpp"

namespace warplens::redeye {
namespace {

void match(const Job& job, Run& run) {
  for (int y = 0; y < job.input.height; ++y) {
    run.stop_if_cancelled();
    for (int x = 0; x < job.input.width; ++x) job.scores.at(x, y) = score_at(job, job.eye, x, y);
  }
}

Launch prepare(const Job& job, Setup& setup) {
  const Launch sort_and_repair = prepare_sort_and_repair_on_cpu(job, setup);
  return setup.launch([=](Run& run) {
    run.stage("match", [&] { match(job, run); });
    sort_and_repair(run);
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::redeye
