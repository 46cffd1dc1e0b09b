// The reference: one core keeps a running total.
#include "scan/scan.hpp"

namespace warplens::scan {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  return setup.launch([=](Run& /*run*/) {
    unsigned total = 0;
    for (int i = 0; i < job.values.size; ++i) {
      job.sums[i] = total;
      total += job.values[i];
    }
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::scan
