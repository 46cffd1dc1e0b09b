// The reference: one core sweeps every cell in turn. For method=converged, it runs multigrid.
#include "clone/multigrid.hpp"

namespace warplens::clone {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  if (job.method == Method::converged) return prepare_multigrid_on_cpu(job, setup);
  const Field field(job, setup);
  const Launch sweeps = setup.launch([=](Run& run) {
    field.show(run, 0, job.iterations);
    for (int sweep = 0; sweep < job.iterations; ++sweep) {
      run.stop_if_cancelled();
      for (int i = 0; i < field.size(); ++i)
        sweep_cell(field, field.values[sweep % 2], field.values[1 - sweep % 2], i);
      field.show(run, sweep + 1, job.iterations);
    }
  });
  return with_start_and_paste_on_cpu(job, field, sweeps, field.values[job.iterations % 2], setup);
}

const Registration registration{prepare,
                                {.idea = "One core: the reference", .steps = Steps::shown}};

}  // namespace
}  // namespace warplens::clone
