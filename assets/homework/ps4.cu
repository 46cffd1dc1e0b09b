// Set 4: sort. ps4.md has the task.
#include "utils.h"

void your_sort(unsigned* d_inVals, unsigned* d_inPos, unsigned* d_outVals, unsigned* d_outPos,
               size_t n) {
  // For each bit from the lowest: flag, scan, and scatter both arrays.
}
