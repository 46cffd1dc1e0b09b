// A right solution, with bins in shared memory.
#include "utils.h"

__global__ void count(const unsigned* values, unsigned* counts, unsigned bins, unsigned n) {
  extern __shared__ unsigned own[];
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[values[i]], 1);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
}

void computeHistogram(const unsigned int* const d_vals, unsigned int* const d_histo,
                      const unsigned int bins, const unsigned int n) {
  count<<<256, 256, sizeof(unsigned) * bins>>>(d_vals, d_histo, bins, n);
}
