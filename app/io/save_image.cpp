#include <algorithm>
#include <format>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/convert.hpp"
#include "core/errors.hpp"
#include "core/parameters.hpp"
#include "io/exif.hpp"
#include "io/files.hpp"
#include "io/gpu_jpeg.hpp"
#include "io/image_files.hpp"
#include "io/opencv_bridge.hpp"
#include "io/writers.hpp"

namespace warplens {
namespace {

struct FileFormat {
  bool holds_floats = false;
  bool holds_alpha = true;
  size_t room_for_exif = 0;  ///< In bytes.
  bool has_quality = false;
};

FileFormat format_for(std::string_view extension) {
  constexpr size_t room_in_jpeg_segment = 65527;
  if (extension == ".jpg" || extension == ".jpeg") {
    return {.holds_alpha = false, .room_for_exif = room_in_jpeg_segment, .has_quality = true};
  }
  if (extension == ".webp") return {.room_for_exif = SIZE_MAX, .has_quality = true};
  if (extension == ".png") return {.room_for_exif = SIZE_MAX};
  if (extension == ".hdr" || extension == ".pfm")
    return {.holds_floats = true, .holds_alpha = false};
  return {};
}

// The conversion is ours, because OpenCV would cast between depths without scaling.
cv::Mat to_matrix(Image image, FileFormat format) {
  if (image.format() == Format::grey8 && !format.holds_floats) return as_matrix(image).clone();
  image = convert(image, format.holds_floats ? Format::rgba32f : Format::rgba8);
  cv::Mat pixels;
  cv::cvtColor(as_matrix(image), pixels,
               image.transparent() ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGBA2BGR);
  return pixels;
}

/// Empty if OpenCV cannot encode it.
std::vector<uint8_t> encode_with_opencv(const std::string& extension, const Image& image,
                                        std::optional<int> quality, const std::string& exif) {
  const FileFormat format = format_for(extension);
  const cv::Mat pixels = to_matrix(image, format);
  std::vector<int> settings;
  if (quality && format.has_quality) settings = {cv::IMWRITE_WEBP_QUALITY, *quality};
  std::vector<int> kinds;
  std::vector<std::vector<uint8_t>> metadata;
  if (!exif.empty()) {
    kinds.push_back(cv::IMAGE_METADATA_EXIF);
    metadata.emplace_back(exif.begin(), exif.end());
  }

  std::vector<uint8_t> bytes;
  // Growing would hold two copies at once, and pages that are never written cost nothing.
  bytes.reserve(pixels.total() * pixels.elemSize() * 33 / 32 + 4096);
  try {
    if (cv::imencodeWithMetadata(extension, pixels, kinds, metadata, bytes, settings)) return bytes;
    return {};
  } catch (const cv::Exception&) {
    return {};
  }
}

/// Empty if the format cannot hold it.
std::string encode_pixels(const std::filesystem::path& path, const Image& picture,
                          const SaveOptions& options, const std::string& exif) {
  const auto as_bytes = [](const Image& image) {
    return image.format() == Format::grey8 ? image : convert(image, Format::rgba8);
  };
  if (has_jpeg_extension(path)) {
    const int quality = options.quality.value_or(default_jpeg_quality);
    std::string jpeg;
    if (options.gpu_jpeg != nullptr && picture.device().is_gpu())
      jpeg = options.gpu_jpeg->encode(as_bytes(picture), quality);
    if (jpeg.empty()) jpeg = encode_jpeg(as_bytes(picture.on(Device::cpu())), quality);
    return with_exif_segment(std::move(jpeg), exif);
  }
  const Image image = picture.on(Device::cpu());
  const std::string extension = lowercase_extension(path);
  if (extension == ".png") return encode_png(as_bytes(image), exif);
  const std::vector<uint8_t> bytes =
      extension == ".exr" ? encode_exr(image)
                          : encode_with_opencv(extension, image, options.quality, exif);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

Image over_white(const Image& image) {
  Image flat = premultiply(convert(image, Format::rgba8));
  const auto pixels = flat.view<uchar4>();
  for (int y = 0; y < pixels.height; ++y) {
    for (uchar4& p : Span<uchar4>{pixels.row(y), pixels.width}) {
      const auto behind = [&](int colour) { return static_cast<uint8_t>(colour + 255 - p.w); };
      p = {behind(p.x), behind(p.y), behind(p.z), 255};
    }
  }
  flat.set_transparent(false);
  return flat;
}

bool has_lossy_extension(const std::filesystem::path& path) {
  return format_for(lowercase_extension(path)).has_quality;
}

void expect_image_extension(const std::filesystem::path& path) {
  if (std::ranges::count(image_extensions, lowercase_extension(path)) > 0) return;
  throw UsageError(
      std::format("cannot write {}: its name must end in {}", path.string(),
                  list_alternatives({image_extensions.begin(), image_extensions.end()})));
}

EncodedImage encode_image(const std::filesystem::path& path, const Image& image,
                          const SaveOptions& options) {
  expect_image_extension(path);
  const std::string extension = lowercase_extension(path);
  const FileFormat format = format_for(extension);
  std::string lost;
  const auto note_loss = [&](const std::string& what) {
    lost += lost.empty() ? what : "; " + what;
  };

  Image picture = image;
  if (picture.transparent() && !format.holds_alpha) {
    picture = over_white(picture.on(Device::cpu()));
    note_loss(extension + " holds no transparency, so the picture was laid over white");
  }
  std::string exif = options.exif.empty() ? "" : exif_for_saving(options.exif, image.size());
  if (exif.size() > format.room_for_exif) {
    exif.clear();
    note_loss(format.room_for_exif == 0
                  ? "the EXIF data was left out, since only JPEG, PNG and WebP are saved with it"
                  : "the EXIF data was left out, since it is too large for JPEG");
  }

  std::string bytes = encode_pixels(path, picture, options, exif);
  if (bytes.empty()) {
    throw Error(
        std::format("cannot write {}: the library cannot encode {}x{} pixels as {}{}",
                    path.string(), image.size().width, image.size().height, extension,
                    format.holds_floats ? ", or has run out of memory or of room in /tmp" : ""));
  }
  return {std::move(bytes), lost};
}

std::string save_image(const std::filesystem::path& path, const Image& image,
                       const SaveOptions& options) {
  const EncodedImage encoded = encode_image(path, image, options);
  write_file_atomically(path, encoded.bytes);
  return encoded.lost;
}

}  // namespace warplens
