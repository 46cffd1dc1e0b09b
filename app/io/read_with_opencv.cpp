#include <opencv2/imgproc.hpp>

#include "core/errors.hpp"
#include "io/alpha.hpp"
#include "io/opencv_bridge.hpp"
#include "io/readers.hpp"

namespace warplens {
namespace {

void copy_as_rgba(const cv::Mat& pixels, const cv::Mat& rgba) {
  if (pixels.channels() == 2) {
    constexpr std::array from_to{0, 0, 0, 1, 0, 2, 1, 3};
    cv::Mat target = rgba;
    cv::mixChannels(&pixels, 1, &target, 1, from_to.data(), 4);
  } else if (pixels.channels() == 1) {
    cv::cvtColor(pixels, rgba, cv::COLOR_GRAY2RGBA);
  } else {
    cv::cvtColor(pixels, rgba, pixels.channels() == 3 ? cv::COLOR_BGR2RGBA : cv::COLOR_BGRA2RGBA);
  }
}

/// Empty if OpenCV cannot decode it.
cv::Mat decode_matrix(ImageInput& input, cv::ImreadModes mode, std::vector<int>& kinds,
                      std::vector<cv::Mat>& metadata) {
  try {
    if (!input.path().empty()) return cv::imreadWithMetadata(input.path(), kinds, metadata, mode);
    const std::string_view bytes = input.bytes();
    const cv::_InputArray buffer(reinterpret_cast<const uint8_t*>(bytes.data()),
                                 static_cast<int>(bytes.size()));
    return cv::imdecodeWithMetadata(buffer, kinds, metadata, mode);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw;
    if (error.func == "validateInputImageSize")
      throw Error("its header gives a size of zero, or one past " + describe_limits());
    return {};
  }
}

}  // namespace

StoredImage read_with_opencv(ImageInput& input, cv::ImreadModes mode) {
  std::vector<int> kinds;
  std::vector<cv::Mat> metadata;
  cv::Mat pixels = decode_matrix(input, mode, kinds, metadata);
  if (pixels.empty())
    throw Error("the image is truncated or damaged, or a rare form that OpenCV cannot decode");

  StoredImage stored{Image({pixels.cols, pixels.rows}, format_of_depth(pixels.depth()))};
  copy_as_rgba(pixels, as_matrix(stored.image));
  const bool has_alpha = pixels.channels() % 2 == 0;
  pixels.release();
  if (has_alpha) finish_alpha(stored.image, AlphaKind::straight);

  for (size_t i = 0; i < kinds.size(); ++i) {
    const std::string block(metadata[i].ptr<char>(), metadata[i].total());
    if (kinds[i] == cv::IMAGE_METADATA_EXIF) stored.info.exif = block;
    if (kinds[i] == cv::IMAGE_METADATA_ICCP) stored.colour_space = IccProfile{block};
  }
  return stored;
}

}  // namespace warplens
