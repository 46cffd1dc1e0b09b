#include "clone/patch.hpp"

#include <algorithm>
#include <cmath>

#include "core/convert.hpp"
#include "core/random_image.hpp"

namespace warplens::clone {

Patch cut_patch(const Image& source, Point offset, Size picture) {
  const Image bytes = convert(source, Format::rgba8);
  const auto pixels = bytes.view<const uchar4>();
  const auto in_mask = [&](uchar4 p) {
    return source.transparent() ? p.w >= 128 : (p.x & p.y & p.z) != 255;
  };

  Point first{pixels.width, pixels.height};
  Point last{-1, -1};
  for (int y = std::max(-offset.y, 0); y < std::min(pixels.height, picture.height - offset.y);
       ++y) {
    for (int x = std::max(-offset.x, 0); x < std::min(pixels.width, picture.width - offset.x);
         ++x) {
      if (!in_mask(pixels.at(x, y))) continue;
      first = {std::min(first.x, x), std::min(first.y, y)};
      last = {std::max(last.x, x), std::max(last.y, y)};
    }
  }
  if (last.x < 0) return {generate_image({1, 1}, Format::rgba8, [] { return uchar4{}; }), {}};

  const Size size{last.x - first.x + 1, last.y - first.y + 1};
  int next = 0;
  const Image cut = generate_image(size, Format::rgba8, [&] {
    uchar4 pixel = pixels.at(first.x + next % size.width, first.y + next / size.width);
    ++next;
    pixel.w = in_mask(pixel) ? 255 : 0;
    return pixel;
  });
  return {cut, {offset.x + first.x, offset.y + first.y}};
}

Image draw_source() {
  constexpr Size size{206, 92};
  int next = 0;
  Image image = generate_image(size, Format::rgba8, [&]() -> uchar4 {
    const auto [row, column] = std::div(next++, size.width);
    const float x = static_cast<float>(column) - 102.5F;
    const float y = static_cast<float>(row) - 45.5F;
    const float ring = std::hypot(x / 86, y / 20);
    const bool on_planet = std::hypot(x, y) < 34;
    float light = on_planet ? 190 + 30 * std::sin(y / 3) : 40;
    if (ring > 0.7F && ring < 1 && (y > 0 || !on_planet)) light = 150;
    const uint8_t alpha = std::hypot(x / 103, y / 46) < 1 ? 255 : 0;
    return {to_byte(light), to_byte(0.85F * light), to_byte(0.6F * light + 20), alpha};
  });
  image.set_transparent(true);
  return image;
}

}  // namespace warplens::clone
