#include "core/inspection.hpp"

#include <array>
#include <cmath>

namespace warplens {

uchar4 false_colour(float share) {
  constexpr std::array<float3, 5> stops{
      {{20, 15, 60}, {50, 75, 160}, {30, 150, 150}, {120, 205, 85}, {255, 240, 90}}};
  const float place = clamp_to(share, 0.0F, 1.0F) * (stops.size() - 1);
  const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
  const auto mixed = [&](float float3::* channel) {
    return to_byte(std::lerp(stops[below].*channel, stops[below + 1].*channel, place - below));
  };
  return {mixed(&float3::x), mixed(&float3::y), mixed(&float3::z), 255};
}

}  // namespace warplens
