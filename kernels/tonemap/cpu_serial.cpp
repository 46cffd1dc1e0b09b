// The reference: the five stages in turn on one core, with the primitives' own references.
#include "tonemap/cpu_rows.hpp"

namespace warplens::tonemap {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  const Intermediates between(job, setup);
  const Launch make_curve = prepare_curve(between, setup);
  return setup.launch([=](Run& run) {
    const auto each_row = [&](auto process) {
      for (int y = 0; y < job.input.height; ++y) {
        run.stop_if_cancelled();
        process(job, between, y);
      }
    };
    run.stage("luminance", [&] { each_row(take_log_luminance); });
    make_curve(run);
    run.stage("map", [&] { each_row(map_row); });
  });
}

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::tonemap
