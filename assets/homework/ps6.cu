// Set 6: paste one picture into another without a seam. ps6.md has the task.
#include "utils.h"

void your_blend(const uchar4* h_source, size_t rows, size_t cols, const uchar4* h_dest,
                uchar4* h_blended) {
  // All three are in host memory: copy in, sweep 800 times, and copy out.
}
