#include "gui/display/read_pixels.hpp"

#include <algorithm>

#include "gui/display/gl_objects.hpp"

namespace warplens::gui {

Image read_pixels(Size size, Format format) {
  Image image(size, format);
  glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(image.pitch() / bytes_per_pixel(format)));
  glReadPixels(0, 0, size.width, size.height, format == Format::grey8 ? GL_RED : GL_RGBA,
               GL_UNSIGNED_BYTE, image.buffer().data());
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  return image;
}

Image read_drawn_pixels(Size size) {
  const Image image = read_pixels(size, Format::rgba8);
  const auto pixels = image.view<uchar4>();
  for (int y = 0; y < size.height / 2; ++y)
    std::swap_ranges(pixels.row(y), pixels.row(y) + size.width, pixels.row(size.height - 1 - y));
  return image;
}

}  // namespace warplens::gui
