// Clone: Poisson blending. The patch keeps its own detail, and takes its colour from the picture
// around it, which seeps inward by one pixel with each Jacobi sweep. `course` stops after a given
// number of sweeps, and `converged` goes on until nothing changes.
#pragma once

#include <cmath>

#include "core/version.hpp"

namespace warplens::clone {

enum class Method : uint8_t { course, converged };

struct Job {
  static constexpr const char* operation = "clone";
  ImageView<const uchar4> input;
  ImageView<uchar4> output;
  /// On the host: the part of the source that has its mask and lies on the picture, which is at
  /// least one pixel. Its alpha is the mask.
  ImageView<const uchar4> patch;
  int left = 0;  ///< Of the patch, in the picture.
  int top = 0;
  int iterations = 0;  ///< For `converged`, as many as Jacobi's method needs on this patch.
  Method method = Method::course;
};

/// Declines a job that needs more Jacobi sweeps than anyone would wait for.
void decline_if_too_many_sweeps(const Job& job);

/// The patch as floats from 0 to 1, with the three channels one above another. No pixel on a
/// channel's border is interior, so they can be swept as one plane.
///
/// For `converged` a value is not the pixel but what is added to the source there: 0 for minus one,
/// 0.5 for nothing and 1 for plus one. That never leaves its range, so no sweep clamps it.
struct Field {
  int width = 0;
  int height = 0;
  float* values[2] = {};  ///< Sweep n reads values[n % 2], and writes the other.
  float* guide =
      nullptr;  ///< A quarter of the source's own detail; NaN where a pixel is not interior.

  /// For a version that sweeps `job.iterations` times.
  Field(const Job& job, Setup& setup) : Field(job.patch, setup) { decline_if_too_many_sweeps(job); }
  Field(ImageView<const uchar4> patch, Setup& setup)
      : width(patch.width), height(3 * patch.height) {
    for (float*& plane : values) plane = setup.scratch<float>(size()).data;
    guide = setup.scratch<float>(size()).data;
  }
  __host__ __device__ int size() const { return width * height; }

  /// For the window, before the first sweep and after each.
  void show(Run& run, int sweeps_done, int iterations) const {
    run.show_step("sweep", sweeps_done, iterations, Span<float>{values[sweeps_done % 2], size()});
  }
};

__host__ __device__ inline float channel_level(const uchar4& pixel, int channel) {
  return (&pixel.x)[channel] / 255.0F;
}

/// Whether a pixel and its four neighbours are all in the mask.
__host__ __device__ inline bool is_interior(ImageView<const uchar4> patch, int x, int y) {
  const auto in_mask = [&](int u, int v) { return patch.contains(u, v) && patch.at(u, v).w != 0; };
  return in_mask(x, y) && in_mask(x - 1, y) && in_mask(x + 1, y) && in_mask(x, y - 1) &&
         in_mask(x, y + 1);
}

/// Interior pixels start as the source, and all others hold the input.
__host__ __device__ inline void start_cell(const Job& job, ImageView<const uchar4> patch,
                                           const Field& field, int i) {
  const int x = i % patch.width;
  const int y = i / patch.width % patch.height;
  const int channel = i / patch.pixel_count();
  const auto source = [&](int u, int v) { return channel_level(patch.at(u, v), channel); };
  const bool interior = is_interior(patch, x, y);
  const float value =
      interior ? source(x, y) : channel_level(job.input.at(job.left + x, job.top + y), channel);
  if (job.method == Method::converged) {
    field.values[0][i] = field.values[1][i] = 0.5F + (value - source(x, y)) / 2;
    field.guide[i] = interior ? 0 : NAN;
    return;
  }
  field.values[0][i] = field.values[1][i] = value;
  field.guide[i] =
      interior ? source(x, y) -
                     (source(x - 1, y) + source(x + 1, y) + source(x, y - 1) + source(x, y + 1)) / 4
               : NAN;
}

/// One Jacobi step of one cell.
__host__ __device__ inline void sweep_cell(const Field& field, const float* from, float* to,
                                           int i) {
  const float guide = field.guide[i];
  if (std::isnan(guide)) return;
  to[i] = clamp_to(
      (from[i - 1] + from[i + 1] + from[i - field.width] + from[i + field.width]) / 4 + guide, 0.0F,
      1.0F);
}

/// Into an output that already holds the input. Alpha stays the picture's.
__host__ __device__ inline void paste_cell(const Job& job, const float* values, int i) {
  uchar4& pixel = job.output.at(job.left + i % job.patch.width,
                                job.top + i / job.patch.width % job.patch.height);
  (&pixel.x)[i / job.patch.pixel_count()] = to_byte(255 * values[i]);
}

/// For `converged`: a pixel of the source with its values added. Alpha is `behind`'s.
__host__ __device__ inline uchar4 corrected_pixel(ImageView<const uchar4> patch,
                                                  const float* values, int x, int y,
                                                  uchar4 behind) {
  if (!is_interior(patch, x, y)) return behind;
  const auto level = [&](int channel) {
    const float value = values[channel * patch.pixel_count() + y * patch.width + x];
    return to_byte(255 * (channel_level(patch.at(x, y), channel) + 2 * value - 1));
  };
  return {level(0), level(1), level(2), behind.w};
}

/// For `converged`, into an output that already holds the input.
__host__ __device__ inline void paste_pixel(const Job& job, ImageView<const uchar4> patch,
                                            const float* values, int x, int y) {
  uchar4& pixel = job.output.at(job.left + x, job.top + y);
  pixel = corrected_pixel(patch, values, x, y, pixel);
}

/// Puts the stages "start" and "paste" around a version's sweeps, which leave their last values in
/// `result`.
Launch with_start_and_paste_on_cpu(const Job& job, const Field& field, Launch sweeps,
                                   const float* result, Setup& setup);
Launch with_start_and_paste_on_gpu(const Job& job, const Field& field, Launch sweeps,
                                   const float* result, Setup& setup);

}  // namespace warplens::clone
