// The score of one pixel, straight from the definition.
#pragma once

#include "redeye/redeye.hpp"

namespace warplens::redeye {

struct PixelSums {
  WindowSums channels[3];

  __host__ __device__ void add(uchar4 pixel, uchar4 wanted) {
    for (int channel = 0; channel < 3; ++channel) {
      const int value = channel_of(pixel, channel);
      channels[channel].values += value;
      channels[channel].squares += value * value;
      channels[channel].products += value * channel_of(wanted, channel);
    }
  }

  __host__ __device__ float score(const Job& job) const {
    return correlation(channels[0], job.eye_channels[0]) *
           correlation(channels[1], job.eye_channels[1]) *
           correlation(channels[2], job.eye_channels[2]);
  }
};

/// `eye` is the job's template, wherever the caller can read it.
__host__ __device__ inline float score_at(const Job& job, ImageView<const uchar4> eye, int x,
                                          int y) {
  PixelSums sums;
  for (int v = 0; v < eye.height; ++v) {
    for (int u = 0; u < eye.width; ++u) {
      sums.add(job.input.clamped(x + u - eye.width / 2, y + v - eye.height / 2), eye.at(u, v));
    }
  }
  return sums.score(job);
}

}  // namespace warplens::redeye
