// The reference: one core reads along rows, and writes down columns.
#include "transpose/transpose.hpp"

namespace warplens::transpose {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& run) {
    for (int y = 0; y < job.input.height; ++y) {
      run.stop_if_cancelled();
      for (int x = 0; x < job.input.width; ++x) job.output.at(y, x) = job.input.at(x, y);
    }
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::transpose
