// The first and last stages for one row, as both CPU versions do them.
#pragma once

#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {

inline void take_log_luminance(const Job& job, const Intermediates& between, int y) {
  float* logs = &between.log_luminances[y * job.input.width];
  for (int x = 0; x < job.input.width; ++x) logs[x] = log_luminance(job.input.at(x, y));
}

void map_natural_row(const Job& job, const Intermediates& between, int y);

inline void map_row(const Job& job, const Intermediates& between, int y) {
  if (job.method == Method::natural) {
    map_natural_row(job, between, y);
    return;
  }
  const Curve curve = between.curve();
  const float* logs = &between.log_luminances[y * job.input.width];
  uchar4* output = job.output.row(y);
  for (int x = 0; x < job.input.width; ++x) output[x] = curve.map(job.input.at(x, y), logs[x]);
}

}  // namespace warplens::tonemap
