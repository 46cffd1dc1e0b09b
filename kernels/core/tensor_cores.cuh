// A warp's matrix multiply-adds, D += A * B, on tensor cores. All 32 lanes make the call.
//
// With g = lane / 4 and q = lane % 4, a lane holds these parts, where a word is two halves or four
// bytes along k, and "later" means the second half of k:
//   A, 16 by k   word q of: row g, row g + 8, row g later, row g + 8 later
//   B, k by 8    word q of: column g, column g later
//   D, 16 by 8   (g, 2q), (g, 2q + 1), (g + 8, 2q), (g + 8, 2q + 1)
// Compute capability 7.5 has smaller shapes only, from which the same product is put together.
#pragma once

#include "core/version.hpp"

namespace warplens {

/// Halves into floats, with k = 16.
__device__ inline void multiply_halves(float (&d)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  const auto half_of_k = [&](unsigned upper_rows, unsigned lower_rows, unsigned column) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(upper_rows), "r"(lower_rows), "r"(column));
  };
  half_of_k(a.x, a.y, b.x);
  half_of_k(a.z, a.w, b.y);
#endif
}

/// Unsigned bytes into integers, with k = 32. It is exact.
__device__ inline void multiply_bytes(int (&d)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  const auto quarter = [](int& left, int& right, unsigned rows, unsigned column) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(left), "+r"(right)
        : "r"(rows), "r"(column));
  };
  quarter(d[0], d[1], a.x, b.x);
  quarter(d[2], d[3], a.y, b.x);
  quarter(d[0], d[1], a.z, b.y);
  quarter(d[2], d[3], a.w, b.y);
#endif
}

}  // namespace warplens
