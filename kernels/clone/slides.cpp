#include "clone/slides.hpp"

namespace warplens::clone {
namespace {

/// `colour(x, y, behind)` gives the patch's own pixels.
template <class Colour>
Image draw_in_place(const Image& picture, const Patch& patch, const Colour& colour) {
  const auto around = picture.view<const uchar4>();
  const auto own = patch.pixels.view<const uchar4>();
  const int margin = std::max(own.width, own.height) / 4 + 1;
  const int left = std::max(patch.corner.x - margin, 0);
  const int top = std::max(patch.corner.y - margin, 0);
  const Size size{std::min(patch.corner.x + own.width + margin, around.width) - left,
                  std::min(patch.corner.y + own.height + margin, around.height) - top};
  return draw_slide(size, slide_step(size, 800), [&](int x, int y) {
    const uchar4 behind = around.at(left + x, top + y);
    const int u = left + x - patch.corner.x;
    const int v = top + y - patch.corner.y;
    return own.contains(u, v) ? colour(u, v, behind) : behind;
  });
}

}  // namespace

Illustration show_mask(const Image& picture, const Patch& patch) {
  const auto own = patch.pixels.view<const uchar4>();
  const auto colour = [&](int x, int y, uchar4 behind) -> uchar4 {
    if (!own.contains(x, y) || own.at(x, y).w == 0) return behind;
    return is_interior(own, x, y) ? uchar4{40, 90, 160, 255} : uchar4{255, 230, 90, 255};
  };
  return {.picture = draw_in_place(picture, patch, colour),
          .caption =
              "The mask. Its blue interior is solved for, and its yellow border holds the "
              "picture's colours"};
}

Illustration show_field(const Image& picture, const Patch& patch, Method method,
                        std::span<const float> field) {
  const Size size = patch.pixels.size();
  const auto colour = [&](int x, int y, uchar4 behind) -> uchar4 {
    if (method == Method::converged)
      return corrected_pixel(patch.pixels.view<const uchar4>(), field.data(), x, y, behind);
    const auto level = [&](int channel) {
      return to_byte(255 * field[channel * size.area() + y * size.width + x]);
    };
    return {level(0), level(1), level(2), behind.w};
  };
  return {
      .picture = draw_in_place(picture, patch, colour),
      .caption = method == Method::course
                     ? "With each Jacobi sweep, the picture's colour seeps further into the patch"
                     : "The picture's colour spreads into the patch, until a further step changes "
                       "nothing"};
}

}  // namespace warplens::clone
