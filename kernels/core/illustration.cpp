#include "core/illustration.hpp"

#include "core/inspection.hpp"

namespace warplens {

Image gather_pixels(const Image& picture, Span<const unsigned> indices, int step) {
  const auto pixels = picture.view<const uchar4>();
  Image gathered = draw_slide(picture.size(), step, [&](int x, int y) -> uchar4 {
    const int place = y * pixels.width + x;
    if (place >= indices.size) return {};
    const unsigned index =
        indices[place] % pixels.pixel_count();  // A wrong version's may be anything.
    return pixels.at(index % pixels.width, index / pixels.width);
  });
  gathered.set_transparent(true);
  return gathered;
}

}  // namespace warplens
