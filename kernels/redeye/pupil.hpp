// What counts as a red eye, and how one is mended. The CPU and the GPU share these rules.
#pragma once

#include "redeye/redeye.hpp"

namespace warplens::redeye {

/// The course mends a box that reaches this far around each of its places.
inline constexpr int course_reach = 9;

/// Flash off a retina is a pure or bluish red. Skin, hair and wood lean to orange.
__host__ __device__ inline bool is_red(uchar4 pixel) {
  const int red = pixel.x;
  const int green = pixel.y;
  const int blue = pixel.z;
  return red >= 60 && 10 * red > 18 * green && 10 * red > 15 * blue &&
         5 * (green - blue) < red - green;
}

/// A red pixel, or a reddish one beside it: where the pupil's rim blends into the iris.
__host__ __device__ inline bool is_pupil(ImageView<const uchar4> image, int x, int y) {
  const uchar4 pixel = image.at(x, y);
  if (10 * pixel.x <= 15 * pixel.y || 10 * pixel.x <= 15 * pixel.z) return false;
  return is_red(pixel) || is_red(image.clamped(x - 1, y)) || is_red(image.clamped(x + 1, y)) ||
         is_red(image.clamped(x, y - 1)) || is_red(image.clamped(x, y + 1));
}

/// Whether no pixel within `reach` sorts after this one.
__host__ __device__ inline bool is_peak(ImageView<float> scores, int x, int y, int reach) {
  const float score = scores.at(x, y);
  for (int dy = -reach; dy <= reach; ++dy) {
    for (int dx = -reach; dx <= reach; ++dx) {
      if (!scores.contains(x + dx, y + dy)) continue;
      const float other = scores.at(x + dx, y + dy);
      if (other > score || (other == score && (dy > 0 || (dy == 0 && dx > 0)))) return false;
    }
  }
  return true;
}

/// Whether an offset lies within `tenths` tenths of the pupil's diameter.
__host__ __device__ inline bool is_within(int dx, int dy, int tenths, int pupil_size) {
  return 100 * (dx * dx + dy * dy) <= tenths * tenths * pupil_size * pupil_size;
}

/// How far from a pupil's middle its red may reach, in tenths of its diameter.
inline constexpr int pupil_margin = 8;

/// Whether this is the middle of a mostly red disc (its glint is not red) in a ring that is not.
__host__ __device__ inline bool is_red_disc(ImageView<const uchar4> image, int x, int y, int size) {
  int disc = 0;
  int red_in_disc = 0;
  int ring = 0;
  int red_in_ring = 0;
  for (int dy = -size; dy <= size; ++dy) {
    for (int dx = -size; dx <= size; ++dx) {
      if (!image.contains(x + dx, y + dy) || !is_within(dx, dy, 10, size)) continue;
      const int red = is_red(image.at(x + dx, y + dy)) ? 1 : 0;
      if (is_within(dx, dy, 4, size)) {
        ++disc;
        red_in_disc += red;
      } else if (!is_within(dx, dy, pupil_margin, size)) {
        ++ring;
        red_in_ring += red;
      }
    }
  }
  return disc > 0 && 2 * red_in_disc >= disc && 16 * red_in_ring < ring;
}

/// For `peaks`: whether the pixel of this index is the middle of a red eye.
__host__ __device__ inline bool is_eye(const Job& job, int index) {
  if (job.scores.data[index] <= job.repair.threshold) return false;
  const int x = index % job.input.width;
  const int y = index / job.input.width;
  const Pupil pupil = job.repair.pupil;
  // The nearest neighbours rule out most pixels, and cheaply.
  return is_peak(job.scores, x, y, 1) && is_peak(job.scores, x, y, pupil.size / 2) &&
         is_red_disc(job.input, x + pupil.dx, y + pupil.dy, pupil.size);
}

/// How far from a place `mend` can change anything.
__host__ __device__ inline int mend_reach(const Repair& repair) {
  return repair.method == Method::course ? course_reach : repair.pupil.size * pupil_margin / 10;
}

/// Mends the pixel at an offset from a place, if the method says so. The new red comes from green
/// and blue alone, so places may overlap and be mended in any order.
__host__ __device__ inline void mend(const Job& job, int place, int dx, int dy) {
  const bool course = job.repair.method == Method::course;
  const int x = place % job.input.width + dx + (course ? 0 : job.repair.pupil.dx);
  const int y = place / job.input.width + dy + (course ? 0 : job.repair.pupil.dy);
  if (!job.input.contains(x, y)) return;
  const uchar4 pixel = job.input.at(x, y);
  if (course ||
      (is_within(dx, dy, pupil_margin, job.repair.pupil.size) && is_pupil(job.input, x, y))) {
    job.output.at(x, y).x = (pixel.y + pixel.z) / 2;
  }
}

}  // namespace warplens::redeye
