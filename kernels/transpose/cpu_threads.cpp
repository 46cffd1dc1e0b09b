// Bands on every core, in squares that fit the cache, so that each line fetched is used in full.
#include <algorithm>

#include "transpose/transpose.hpp"

namespace warplens::transpose {
namespace {

constexpr int side = 32;

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& run) {
    run.parallel_for(job.input.width, side, [&](int left, int right) {
      for (int top = 0; top < job.input.height; top += side) {
        const int bottom = std::min(top + side, job.input.height);
        for (int x = left; x < right; ++x) {
          for (int y = top; y < bottom; ++y) job.output.at(y, x) = job.input.at(x, y);
        }
      }
    });
  });
}

const Registration registration{prepare, {.idea = "Every core, in cached squares"}};

}  // namespace
}  // namespace warplens::transpose
