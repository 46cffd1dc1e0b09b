#include "redeye/sampled_reference.hpp"

#include <algorithm>

#include "core/random_image.hpp"
#include "redeye/direct_match.hpp"

namespace warplens::redeye {
namespace {

void score_rectangle(const Job& job, Run& run, int left, int top, int width, int height) {
  for (int y = top; y < std::min(top + height, job.input.height); ++y) {
    run.stop_if_cancelled();
    for (int x = left; x < std::min(left + width, job.input.width); ++x) {
      job.scores.at(x, y) = score_at(job, job.eye, x, y);
    }
  }
}

void score_sample(const Job& job, Run& run) {
  const int width = job.input.width;
  const int height = job.input.height;
  score_rectangle(job, run, 0, 0, width, 1);
  score_rectangle(job, run, 0, height - 1, width, 1);
  score_rectangle(job, run, 0, 0, 1, height);
  score_rectangle(job, run, width - 1, 0, 1, height);
  // Long thin tiles, both ways, cross the seams of any version's own tiles.
  Random random(1);
  for (int tile = 0; tile < 32; ++tile) {
    const int left = random.below(width);
    const int top = random.below(height);
    score_rectangle(job, run, left, top, 300, 2);
    score_rectangle(job, run, left, top, 2, 300);
  }
}

}  // namespace

Launch prepare_sampled_reference(const Job& job, const float* actual_scores, Setup& setup) {
  setup.choose("sort", "cpu-threads");  // Checked in its own right, and ten times as fast.
  const Launch sort_and_repair = prepare_sort_and_repair_on_cpu(job, setup);
  return setup.launch([=](Run& run) {
    // A value that no score can have is not taken on trust.
    std::transform(actual_scores, actual_scores + job.input.pixel_count(), job.scores.data,
                   [](float score) { return clamp_to(score, -1.0F, 1.0F); });
    score_sample(job, run);
    sort_and_repair(run);
  });
}

}  // namespace warplens::redeye
