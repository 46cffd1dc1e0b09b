// Set 5: a fast histogram. ps5.md has the task.
#include "utils.h"

void computeHistogram(const unsigned* d_vals, unsigned* d_histo, unsigned bins, unsigned n) {
  // Make it right first, and then fast.
}
