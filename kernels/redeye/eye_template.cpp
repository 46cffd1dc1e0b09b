#include "redeye/eye_template.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "redeye/pupil.hpp"

namespace warplens::redeye {

Image draw_eye(int pupil_size) {
  constexpr float3 surround{130, 115, 110};
  constexpr float3 pupil{220, 35, 45};
  constexpr float3 glint{255, 225, 225};
  const auto blend = [](float3 from, float3 to, float share) {
    share = std::clamp(share, 0.0F, 1.0F);
    return float3{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
                  std::lerp(from.z, to.z, share)};
  };

  const int side = 2 * pupil_size - 1;
  const int centre = side / 2;
  const float radius = static_cast<float>(pupil_size) / 2;
  Image image({side, side}, Format::rgba8);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto distance = static_cast<float>(std::hypot(x - centre, y - centre));
      const float3 colour = blend(blend(surround, pupil, radius - distance + 0.5F), glint,
                                  radius / 5 - distance + 0.5F);
      image.view<uchar4>().at(x, y) = {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z),
                                       255};
    }
  }
  return image;
}

Image draw_redness_disc() {
  constexpr int side = 2 * pyramid_pupil - 1;
  constexpr int centre = side / 2;
  Image image({side, side}, Format::rgba8);
  for (int i = 0; i < side * side; ++i) {
    const int x = i % side;
    const int y = i / side;
    const auto distance = static_cast<float>(std::hypot(x - centre, y - centre));
    const uint8_t level =
        to_byte(distance == 0 ? 153 : 255 * ((pyramid_pupil + 1) / 2.0F - distance));
    image.view<uchar4>().at(x, y) = {level, level, level, 255};
  }
  return image;
}

Pupil find_pupil(ImageView<const uchar4> eye) {
  int red_area = 0;
  int sum_dx = 0;
  int sum_dy = 0;
  for (int y = 0; y < eye.height; ++y) {
    for (int x = 0; x < eye.width; ++x) {
      if (!is_red(eye.at(x, y))) continue;
      ++red_area;
      sum_dx += x - eye.width / 2;
      sum_dy += y - eye.height / 2;
    }
  }
  constexpr int smallest = 3;
  if (red_area == 0) return {.size = std::max(std::min(eye.width, eye.height) / 2, smallest)};
  const auto nearest = [](double value) { return static_cast<int>(std::lround(value)); };
  const double area = red_area;
  return {.size = std::max(nearest(2 * std::sqrt(area / std::numbers::pi)), smallest),
          .dx = nearest(sum_dx / area),
          .dy = nearest(sum_dy / area)};
}

TemplateChannel measure_channel(ImageView<const uchar4> eye, int channel) {
  int64_t sum = 0;
  int64_t squares = 0;
  for (int y = 0; y < eye.height; ++y) {
    for (int x = 0; x < eye.width; ++x) {
      const int64_t value = channel_of(eye.at(x, y), channel);
      sum += value;
      squares += value * value;
    }
  }
  return {.area = eye.pixel_count(),
          .sum = static_cast<int>(sum),
          .variance = static_cast<float>(eye.pixel_count() * squares - sum * sum)};
}

}  // namespace warplens::redeye
