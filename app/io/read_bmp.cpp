// BMP through OpenCV, with corrections for the forms that it misreads.
#include "core/errors.hpp"
#include "io/opencv_bridge.hpp"
#include "io/readers.hpp"

namespace warplens {

StoredImage read_bmp(ImageInput& input) {
  using namespace std::string_view_literals;
  constexpr std::streamoff header_size = 14;
  constexpr std::streamoff bits_per_pixel = 28;
  constexpr std::streamoff compression = 30;
  constexpr std::streamoff masks = 54;
  const auto has_byte = [&](std::streamoff at, char byte) { return input.has_at(at, {&byte, 1}); };
  // Unless it is asked for colour, OpenCV takes the palette of an OS/2 file for grey.
  if (has_byte(header_size, 12)) return read_with_opencv(input, cv::IMREAD_COLOR);

  const bool has_masks = has_byte(compression, 3);
  // OpenCV ignores the masks that follow the short header, which has none for alpha.
  if (has_masks && has_byte(header_size, 40) && has_byte(bits_per_pixel, 32)) {
    if (!input.has_at(masks, "\0\0\xff\0\0\xff\0\0\xff\0\0\0"sv))
      throw Error("OpenCV would misread the unusual channel masks of this BMP; save it as PNG");
    return read_with_opencv(input, cv::IMREAD_COLOR);
  }

  StoredImage stored = read_with_opencv(input);
  // OpenCV pads samples of 5 or 6 bits with zeros, which leaves white at 248.
  if (has_byte(bits_per_pixel, 16)) {
    const double green_white = has_masks && input.has_at(masks + 4, "\xe0\x07") ? 252 : 248;
    const cv::Mat pixels = as_matrix(stored.image);
    cv::multiply(pixels, cv::Scalar(255 / 248.0, 255 / green_white, 255 / 248.0, 1), pixels);
  }
  return stored;
}

}  // namespace warplens
