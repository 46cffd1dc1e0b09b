// The stages before and after the sweeps, for the CPU versions.
#include <algorithm>

#include "clone/clone.hpp"

namespace warplens::clone {

Launch with_start_and_paste_on_cpu(const Job& job, const Field& field, Launch sweeps,
                                   const float* result, Setup& setup) {
  setup.expose("field", Span<const float>{result, field.size()});
  return setup.launch([=](Run& run) {
    run.stage("start", [&] {
      for (int i = 0; i < field.size(); ++i) start_cell(job, job.patch, field, i);
    });
    run.stage("sweeps", [&] { sweeps(run); });
    run.stage("paste", [&] {
      std::copy_n(job.input.data, job.input.stride * job.input.height, job.output.data);
      if (job.method == Method::course) {
        for (int i = 0; i < field.size(); ++i) paste_cell(job, result, i);
        return;
      }
      for (int y = 0; y < job.patch.height; ++y) {
        for (int x = 0; x < job.patch.width; ++x) paste_pixel(job, job.patch, result, x, y);
      }
    });
  });
}

}  // namespace warplens::clone
