// Helpers for kernels, in layers: a thread, a warp, a block. core/version.hpp includes this.
#pragma once

#include "core/views.hpp"

namespace warplens {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

// One thread.

__device__ inline int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int threads_in_grid() { return gridDim.x * blockDim.x; }
__device__ inline int lane_index() { return threadIdx.x % warp_size; }
__device__ inline int warp_index() { return threadIdx.x / warp_size; }

__device__ inline float4 to_floats(uchar4 pixel) {
  return make_float4(pixel.x, pixel.y, pixel.z, pixel.w);
}

__device__ inline uchar4 to_bytes(float4 pixel) {
  return make_uchar4(to_byte(pixel.x), to_byte(pixel.y), to_byte(pixel.z), to_byte(pixel.w));
}

/// sum += weight * pixel, in all four channels.
__device__ inline void add_weighted(float4& sum, float weight, float4 pixel) {
  sum.x += weight * pixel.x;
  sum.y += weight * pixel.y;
  sum.z += weight * pixel.z;
  sum.w += weight * pixel.w;
}

/// Starts memory on its way to the L2 cache, without holding a register for it.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

/// Four 32-bit values that move in one 16-byte access.
template <class T>
struct alignas(16) Quad {
  T at[4];
};

/// Values `first` to `first + 3`, with `filler` for any past the end. `first` is a multiple of 4.
template <class T>
__device__ Quad<T> load_quad(Span<const T> values, int first, T filler) {
  if (first + 4 <= values.size) return *reinterpret_cast<const Quad<T>*>(values.data + first);
  Quad<T> quad;
#pragma unroll
  for (int i = 0; i < 4; ++i) quad.at[i] = first + i < values.size ? values[first + i] : filler;
  return quad;
}

/// Several quads, `step` values apart. Away from the end no branch comes between the loads, so
/// that they are all in flight together.
template <class T, int Count>
__device__ void load_quads(Quad<T> (&quads)[Count], Span<const T> values, int first, int step,
                           T filler) {
  if (first + (Count - 1) * step + 4 <= values.size) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      quads[i] = *reinterpret_cast<const Quad<T>*>(values.data + first + i * step);
    }
  } else {
#pragma unroll
    for (int i = 0; i < Count; ++i) quads[i] = load_quad(values, first + i * step, filler);
  }
}

/// The same for values that are read only once. They are the first to leave the L2 cache, so they
/// do not push out lines that would have to be written back to memory.
template <class T, int Count>
__device__ void stream_quads(Quad<T> (&quads)[Count], Span<const T> values, int first, int step,
                             T filler) {
  if (first + (Count - 1) * step + 4 > values.size) {
    load_quads(quads, values, first, step, filler);
    return;
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const uint4 bits = __ldcs(reinterpret_cast<const uint4*>(values.data + first + i * step));
    memcpy(&quads[i], &bits, sizeof bits);
  }
}

template <class T>
__device__ void store_quad(Span<T> values, int first, Quad<T> quad) {
  if (first + 4 <= values.size) {
    *reinterpret_cast<Quad<T>*>(values.data + first) = quad;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (first + i < values.size) values[first + i] = quad.at[i];
  }
}

// One warp. All 32 lanes must make the call.

/// The sum of `value` over this lane and those below it.
__device__ inline unsigned warp_inclusive_sum(unsigned value) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(whole_warp, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

/// The sum of `value` over the warp, in every lane.
__device__ inline unsigned warp_sum(unsigned value) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(whole_warp, value, distance);
  }
  return value;
}

// One block of whole warps. All of its threads must make the call.

/// The sum of `value` over the threads below this one.
__device__ inline unsigned block_exclusive_sum(unsigned value) {
  __shared__ unsigned warp_totals[warp_size];
  const unsigned inclusive = warp_inclusive_sum(value);
  if (lane_index() == warp_size - 1) warp_totals[warp_index()] = inclusive;
  __syncthreads();  // Every warp's total is written before any is read.
  const unsigned below = warp_sum(lane_index() < warp_index() ? warp_totals[lane_index()] : 0);
  __syncthreads();  // All are read before another call overwrites them.
  return below + inclusive - value;
}

}  // namespace warplens
