#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace warplens::sim {

/// The value of every half-precision number, by its bits.
inline const float* half_values() {
  static const std::vector<float> values = [] {
    std::vector<float> all(1U << 16U);
    for (size_t bits = 0; bits < all.size(); ++bits)
      all[bits] = static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
    return all;
  }();
  return values.data();
}

/// The bits of the nearest half.
inline uint16_t to_half(float value) {
  return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

}  // namespace warplens::sim
