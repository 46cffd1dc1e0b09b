// The score of one pixel, straight from the definition.
#pragma once

#include "redeye/redeye.hpp"

namespace warplens::redeye {

/// `eye` is the job's template, wherever the caller can read it.
__host__ __device__ inline float score_at(const Job& job, ImageView<const uchar4> eye, int x,
                                          int y) {
  WindowSums sums[3];
  for (int v = 0; v < eye.height; ++v) {
    for (int u = 0; u < eye.width; ++u) {
      const uchar4 pixel = job.input.clamped(x + u - eye.width / 2, y + v - eye.height / 2);
      const uchar4 wanted = eye.at(u, v);
      for (int channel = 0; channel < 3; ++channel) {
        const int value = channel_of(pixel, channel);
        sums[channel].values += value;
        sums[channel].squares += value * value;
        sums[channel].products += value * channel_of(wanted, channel);
      }
    }
  }
  return correlation(sums[0], job.eye_channels[0]) * correlation(sums[1], job.eye_channels[1]) *
         correlation(sums[2], job.eye_channels[2]);
}

}  // namespace warplens::redeye
