// JPEG through OpenCV. TurboJPEG reads the profile, which OpenCV mixes up with the other APP2
// segments that phones write, and CMYK, which OpenCV converts without its profile.
#include <turbojpeg.h>

#include <memory>
#include <utility>

#include "io/readers.hpp"

namespace warplens {
namespace {

class JpegDecoder {
 public:
  explicit JpegDecoder(std::string_view bytes)
      : data_(reinterpret_cast<const uint8_t*>(bytes.data())), size_(bytes.size()) {
    if (!handle_) throw std::bad_alloc();
    if (tj3DecompressHeader(handle_.get(), data_, size_) == 0) return;
    const std::string_view problem = tj3GetErrorStr(handle_.get());
    if (tj3GetErrorCode(handle_.get()) == TJERR_FATAL) refuse_as_damaged(problem);
    lacks_part_of_profile_ = problem.find("ICC") != std::string_view::npos;
  }

  [[nodiscard]] bool is_cmyk() const {
    const int space = tj3Get(handle_.get(), TJPARAM_COLORSPACE);
    return space == TJCS_CMYK || space == TJCS_YCCK;
  }

  [[nodiscard]] ColourSpace colour_space() const {
    if (lacks_part_of_profile_) return IccProfile{};
    uint8_t* bytes = nullptr;
    size_t size = 0;
    if (tj3GetICCProfile(handle_.get(), &bytes, &size) != 0) return Untagged{};
    const std::unique_ptr<uint8_t, decltype(&tj3Free)> owner(bytes, tj3Free);
    return IccProfile{{reinterpret_cast<const char*>(bytes), size}};
  }

  [[nodiscard]] cv::Mat decode_inks() const {
    cv::Mat inks(tj3Get(handle_.get(), TJPARAM_JPEGHEIGHT),
                 tj3Get(handle_.get(), TJPARAM_JPEGWIDTH), CV_8UC4);
    if (tj3Decompress8(handle_.get(), data_, size_, inks.data, 0, TJPF_CMYK) != 0 &&
        tj3GetErrorCode(handle_.get()) == TJERR_FATAL)
      refuse_as_damaged(tj3GetErrorStr(handle_.get()));
    cv::bitwise_not(inks, inks);  // The file has 255 for no ink.
    return inks;
  }

 private:
  std::unique_ptr<void, decltype(&tj3Destroy)> handle_{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
  const uint8_t* data_;
  size_t size_;
  bool lacks_part_of_profile_ = false;
};

}  // namespace

StoredImage read_jpeg(ImageInput& input) {
  // OpenCV passes a truncated JPEG as whole, unless it lies in memory.
  const std::string_view bytes = input.bytes();
  StoredImage stored = read_with_opencv(input);
  const JpegDecoder decoder(bytes);
  stored.colour_space = decoder.colour_space();
  if (decoder.is_cmyk() && is_cmyk_profile(stored.colour_space))
    stored.image = convert_inks(decoder.decode_inks(), std::exchange(stored.colour_space, Srgb{}));
  return stored;
}

}  // namespace warplens
