// Set 3: the middle of tone mapping. ps3.md has the task.
#include "utils.h"

void your_histogram_and_prefixsum(const float* d_logLum, unsigned* d_cdf, float& min, float& max,
                                  size_t rows, size_t cols, size_t bins) {
  // 1. Reduce: set min and max.
  // 2. Count the values in each bin.
  // 3. Scan the counts into d_cdf.
}
