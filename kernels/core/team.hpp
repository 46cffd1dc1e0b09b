// Who shares a loop, for code that is written once and runs on the CPU and on the GPU:
//
//   for (int i = Team::member(); i < count; i += Team::size) part += values[i];
//   const float total = Team::sum(part);
//
// Every member must make the same calls.
#pragma once

#include "core/version.hpp"

namespace warplens {

struct OneThread {
  static constexpr int size = 1;

  __host__ __device__ static int member() { return 0; }
  __host__ __device__ static void wait() {}
  template <class T>
  __host__ __device__ static T sum(T value) {
    return value;
  }
  template <class T>
  __host__ __device__ static T largest(T value) {
    return value;
  }
  template <class T>
  __host__ __device__ static T sum_before(T /*value*/) {
    return 0;
  }
};

#ifdef __CUDACC__

/// A one-dimensional block of 1, 2, 4, 8, 16 or 32 warps.
template <int Threads>
struct WholeBlock {
  static constexpr int size = Threads;

  __device__ static int member() { return threadIdx.x; }
  /// Afterwards, each member sees what the others have written.
  __device__ static void wait() { __syncthreads(); }
  template <class T>
  __device__ static T sum(T value) {
    return combine(value, [](T one, T other) { return one + other; });
  }
  template <class T>
  __device__ static T largest(T value) {
    return combine(value, [](T one, T other) { return one > other ? one : other; });
  }
  /// The sum over the members before this one.
  __device__ static unsigned sum_before(unsigned value) { return block_exclusive_sum(value); }

 private:
  static constexpr int warps = Threads / warp_size;
  static_assert(warps > 0 && (warps & (warps - 1)) == 0);

  template <class T, class Combine>
  __device__ static T combine(T value, Combine both) {
    __shared__ T of_warps[warps];
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      value = both(value, __shfl_xor_sync(whole_warp, value, distance));
    if (lane_index() == 0) of_warps[warp_index()] = value;
    __syncthreads();  // Every warp's value is written before any is read.
    value = of_warps[lane_index() % warps];
    for (int distance = warps / 2; distance > 0; distance /= 2)
      value = both(value, __shfl_xor_sync(whole_warp, value, distance));
    __syncthreads();  // All are read before another call overwrites them.
    return value;
  }
};

#endif

}  // namespace warplens
