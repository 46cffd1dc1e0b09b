#include "core/illustration.hpp"

#include "core/random_image.hpp"

namespace warplens {

Image gather_pixels(const Image& picture, Span<const unsigned> indices) {
  const auto pixels = picture.view<const uchar4>();
  int next = 0;
  Image gathered = generate_image(picture.size(), Format::rgba8, [&]() -> uchar4 {
    if (next == indices.size) return {};
    const unsigned index =
        indices[next++] % pixels.pixel_count();  // A wrong version's may be anything.
    return pixels.at(index % pixels.width, index / pixels.width);
  });
  gathered.set_transparent(true);
  return gathered;
}

}  // namespace warplens
