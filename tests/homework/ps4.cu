// A right solution on Thrust, which overwrites its inputs.
#include <thrust/device_ptr.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "utils.h"

struct Same : thrust::unary_function<unsigned, unsigned> {
  __host__ __device__ result_type operator()(argument_type value) const { return value; }
};

void your_sort(unsigned int* const d_inVals, unsigned int* const d_inPos,
               unsigned int* const d_outVals, unsigned int* const d_outPos, const size_t n) {
  const thrust::device_ptr<unsigned> keys(d_inVals), places(d_inPos);
  thrust::stable_sort_by_key(keys, keys + n, places);
  thrust::transform(keys, keys + n, thrust::device_pointer_cast(d_outVals), Same());
  thrust::copy(places, places + n, thrust::device_pointer_cast(d_outPos));
}
