// The stages before and after the sweeps, for the GPU versions.
#include "clone/clone.hpp"

namespace warplens::clone {
namespace {

constexpr int threads = 256;

__global__ void start_field(Job job, ImageView<const uchar4> patch, Field field) {
  if (thread_x() < field.size()) start_cell(job, patch, field, thread_x());
}

__global__ void paste_field(Job job, const float* values, int size) {
  if (thread_x() < size) paste_cell(job, values, thread_x());
}

__global__ void paste_corrected(Job job, ImageView<const uchar4> patch, const float* values) {
  const int i = thread_x();
  if (i < patch.pixel_count()) paste_pixel(job, patch, values, i % patch.width, i / patch.width);
}

}  // namespace

Launch with_start_and_paste_on_gpu(const Job& job, const Field& field, Launch sweeps,
                                   const float* result, Setup& setup) {
  const ImageView<const uchar4> patch = setup.upload(job.patch);
  const int blocks = divide_up(field.size(), threads);
  setup.expose("field", Span<const float>{result, field.size()});
  return setup.launch([=](Run& run) {
    run.stage("start", [&] { start_field<<<blocks, threads, 0, run.stream>>>(job, patch, field); });
    run.stage("sweeps", [&] { sweeps(run); });
    run.stage("paste", [&] {
      check_cuda(cudaMemcpyAsync(job.output.data, job.input.data,
                                 job.input.stride * job.input.height * sizeof(uchar4),
                                 cudaMemcpyDeviceToDevice, run.stream));
      if (job.method == Method::course) {
        paste_field<<<blocks, threads, 0, run.stream>>>(job, result, field.size());
      } else {
        paste_corrected<<<divide_up(patch.pixel_count(), threads), threads, 0, run.stream>>>(
            job, patch, result);
      }
    });
  });
}

}  // namespace warplens::clone
