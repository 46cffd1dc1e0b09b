// PBM, PGM and PPM through OpenCV, which does not scale samples by the maximum in the header.
#include <bit>
#include <limits>

#include "io/opencv_bridge.hpp"
#include "io/readers.hpp"

namespace warplens {
namespace {

unsigned read_netpbm_maximum(std::istream& header) {
  header.ignore(2);
  unsigned number = 0;
  // The width and the height come first.
  for (int field = 0; field < 3; ++field) {
    while ((header >> std::ws).peek() == '#')
      header.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    header >> number;
  }
  if (header.fail() || number == 0) refuse_as_damaged("its header gives no maximum value");
  return number;
}

}  // namespace

StoredImage read_netpbm(ImageInput& input) {
  StoredImage stored = read_with_opencv(input);
  if (input.has_at(0, "P1") || input.has_at(0, "P4")) return stored;  // Black and white.
  const unsigned maximum = read_netpbm_maximum(input.stream());
  // This is the one case that OpenCV scales.
  if (maximum < 256 && (input.has_at(0, "P2") || input.has_at(0, "P3"))) return stored;
  const double gain = full_scale(stored.image.format()) / static_cast<double>(maximum);
  const cv::Mat pixels = as_matrix(stored.image);
  cv::multiply(pixels, cv::Scalar(gain, gain, gain, 1), pixels);
  stored.info.bits = static_cast<int>(std::bit_width(maximum));
  return stored;
}

}  // namespace warplens
