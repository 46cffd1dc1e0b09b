// What counts as a red eye, and how one is mended. The CPU and the GPU share these rules.
#pragma once

#include "redeye/pyramid.hpp"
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

/// Who shares the loops below: one thread, or the lanes of a warp.
struct Alone {
  static constexpr int size = 1;
  __host__ __device__ static int member() { return 0; }
  __host__ __device__ static int sum(int value) { return value; }
};

/// Whether no pixel within `reach` sorts after this one.
template <class Team>
__host__ __device__ bool is_peak(ImageView<float> scores, int x, int y, int reach) {
  const float score = scores.at(x, y);
  const int side = 2 * reach + 1;
  int better = 0;
  for (int i = Team::member(); i < side * side; i += Team::size) {
    const int u = x + i % side - reach;
    const int v = y + i / side - reach;
    const float other = scores.contains(u, v) ? scores.at(u, v) : -INFINITY;
    better += other > score || (other == score && 2 * i > side * side) ? 1 : 0;
  }
  return Team::sum(better) == 0;
}

/// Whether an offset lies within `tenths` tenths of the pupil's diameter.
__host__ __device__ inline bool is_within(int dx, int dy, int tenths, int pupil_size) {
  return 100 * (dx * dx + dy * dy) <= tenths * tenths * pupil_size * pupil_size;
}

/// How far from a pupil's middle its red may reach, in tenths of its diameter.
inline constexpr int pupil_margin = 8;

/// Of the pixels further than `inner` from a point and within `outer`, both in tenths of the
/// pupil's diameter: the share that is red. NaN if none lies in the image.
template <class Team>
__host__ __device__ float red_share(ImageView<const uchar4> image, int x, int y, int size,
                                    int inner, int outer) {
  const int reach = size * outer / 10;
  const int side = 2 * reach + 1;
  int all = 0;
  int red = 0;
  for (int i = Team::member(); i < side * side; i += Team::size) {
    const int dx = i % side - reach;
    const int dy = i / side - reach;
    if (!image.contains(x + dx, y + dy) || !is_within(dx, dy, outer, size)) continue;
    if (inner > 0 && is_within(dx, dy, inner, size)) continue;
    ++all;
    red += is_red(image.at(x + dx, y + dy)) ? 1 : 0;
  }
  return static_cast<float>(Team::sum(red)) / static_cast<float>(Team::sum(all));
}

/// For `auto`: the mean redness of a pupil-sized disc in a pyramid's sheet, and how far that is
/// above the ring around it.
struct RedDisc {
  int redness;
  int contrast;
};

template <class Team>
__host__ __device__ RedDisc measure_disc(ImageView<const uchar4> sheet, int x, int y) {
  constexpr int reach = 5, side = 2 * reach + 1, disc_pixels = 21, ring_pixels = 52;
  int disc = 0;
  int ring = 0;
  for (int i = Team::member(); i < side * side; i += Team::size) {
    const int dx = i % side - reach;
    const int dy = i / side - reach;
    const int square = dx * dx + dy * dy;
    if (square <= 5) disc += sheet.clamped(x + dx, y + dy).x;
    if (square >= 13 && square <= 26) ring += sheet.clamped(x + dx, y + dy).x;
  }
  disc = Team::sum(disc) / disc_pixels;
  return {disc - redness_of_grey, disc - Team::sum(ring) / ring_pixels};
}

/// For `peaks`: a quick test of the pixel of this index, which rules out nearly all.
__host__ __device__ inline bool may_be_eye(const Job& job, int index) {
  if (job.scores.data[index] <= job.repair.threshold) return false;
  const int x = index % job.input.width;
  const int y = index / job.input.width;
  return is_peak<Alone>(job.scores, x, y, 1);
}

/// And then the full one: a mostly red disc (its glint is not red), in a ring that is not red,
/// whose score is the best around.
template <class Team>
__host__ __device__ bool is_eye(const Job& job, int index) {
  const Pupil pupil = job.repair.pupil;
  const int x = index % job.input.width;
  const int y = index / job.input.width;
  if (job.repair.only_lists()) {
    const RedDisc disc = measure_disc<Team>(job.input, x, y);
    return disc.redness >= 32 && disc.contrast >= 20;
  }
  return red_share<Team>(job.input, x + pupil.dx, y + pupil.dy, pupil.size, 0, 4) >= 0.5F &&
         red_share<Team>(job.input, x + pupil.dx, y + pupil.dy, pupil.size, pupil_margin, 10) <
             0.0625F &&
         is_peak<Team>(job.scores, x, y, pupil.size / 2);
}

/// How far from a place `mend` can change anything.
__host__ __device__ inline int mend_reach(const Repair& repair) {
  return repair.method == Method::course ? course_reach : repair.pupil.size * pupil_margin / 10;
}

/// Mends the pixel at an offset from a place, if the method says so. The new red comes from green
/// and blue alone, so places may overlap and be mended in any order. For `auto`, it only lists
/// the place.
__host__ __device__ inline void mend(const Job& job, int place, int dx, int dy) {
  if (job.repair.only_lists()) {
    if (dx != 0 || dy != 0) return;
#ifdef __CUDA_ARCH__
    job.repair.found[atomicAdd(job.repair.found_count, 1)] = place;
#else
    job.repair.found[(*job.repair.found_count)++] = place;
#endif
    return;
  }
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
