// The five stages in turn, each spread over every core.
#include "tonemap/cpu_rows.hpp"

namespace warplens::tonemap {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  const Intermediates between(job, setup);
  const Launch make_curve = prepare_curve(between, setup);
  return setup.launch([=](Run& run) {
    const auto each_row = [&](auto process) {
      run.parallel_for(job.input.height, 16, [&](int top, int bottom) {
        for (int y = top; y < bottom; ++y) process(job, between, y);
      });
    };
    run.stage("luminance", [&] { each_row(take_log_luminance); });
    make_curve(run);
    run.stage("map", [&] { each_row(map_row); });
  });
}

const Registration registration{prepare, {.idea = "Every core, stage by stage"}};

}  // namespace
}  // namespace warplens::tonemap
