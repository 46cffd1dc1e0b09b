// HEIC and AVIF through libheif, which also crops, turns and mirrors the picture as the file says.
#include <libheif/heif.h>

#include <format>
#include <memory>

#include "core/errors.hpp"
#include "io/alpha.hpp"
#include "io/opencv_bridge.hpp"
#include "io/readers.hpp"

namespace warplens {
namespace {

using HeifContext = std::unique_ptr<heif_context, decltype(&heif_context_free)>;
using HeifHandle = std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)>;
using HeifImage = std::unique_ptr<heif_image, decltype(&heif_image_release)>;
using HeifNclx = std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)>;

void check_heif(const heif_error& result) {
  if (result.code == heif_error_Ok) return;
  if (result.code == heif_error_Invalid_input || result.code == heif_error_Decoder_plugin_error)
    refuse_as_damaged(result.message);
  const std::string_view message = result.message;
  throw Error(std::format("libheif cannot decode it ({})", message.substr(0, message.find('\n'))));
}

HeifHandle open_primary_image(heif_context* context, std::string_view bytes) {
  // Our own limits take the place of libheif's, once the header has been read.
  heif_security_limits& limits = *heif_context_get_security_limits(context);
  limits.max_image_size_pixels = 0;
  check_heif(
      heif_context_read_from_memory_without_copy(context, bytes.data(), bytes.size(), nullptr));
  heif_image_handle* primary = nullptr;
  check_heif(heif_context_get_primary_image_handle(context, &primary));
  HeifHandle handle(primary, heif_image_handle_release);
  // Before it is cropped, which is the size that is decoded.
  expect_within_limits(
      {heif_image_handle_get_ispe_width(primary), heif_image_handle_get_ispe_height(primary)});
  limits.max_image_size_pixels = max_pixels;
  limits.max_memory_block_size = 2 * max_pixels * bytes_per_pixel(Format::rgba16);
  return handle;
}

HeifImage decode_heif(const heif_image_handle* handle) {
  const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
  heif_image* decoded = nullptr;
  check_heif(heif_decode_image(
      handle, &decoded, heif_colorspace_RGB,
      is_deep ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA, nullptr));
  return {decoded, heif_image_release};
}

Image copy_heif_pixels(heif_image* decoded, int bits) {
  constexpr heif_channel channel = heif_channel_interleaved;
  Image image({heif_image_get_width(decoded, channel), heif_image_get_height(decoded, channel)},
              bits > 8 ? Format::rgba16 : Format::rgba8);
  const cv::Mat target = as_matrix(image);
  int stride = 0;
  uint8_t* plane = heif_image_get_plane(decoded, channel, &stride);
  cv::Mat(target.size(), target.type(), plane, stride)
      .convertTo(target, target.depth(), full_scale(image.format()) / ((1 << bits) - 1.0));
  return image;
}

ColourSpace heif_colour_space(const heif_image_handle* handle, const heif_image* decoded) {
  if (const size_t size = heif_image_get_raw_color_profile_size(decoded); size > 0) {
    IccProfile profile{std::string(size, '\0')};
    check_heif(heif_image_get_raw_color_profile(decoded, profile.bytes.data()));
    return profile;
  }
  // The container's code points take precedence over those in the compressed stream.
  heif_color_profile_nclx* found = nullptr;
  if (heif_image_handle_get_nclx_color_profile(handle, &found).code != heif_error_Ok &&
      heif_image_get_nclx_color_profile(decoded, &found).code != heif_error_Ok)
    return Untagged{};
  const HeifNclx nclx(found, heif_nclx_color_profile_free);
  return CodePoints{nclx->color_primaries, nclx->transfer_characteristics};
}

void read_heif_exif(const heif_image_handle* handle, ImageInfo& info) {
  heif_item_id id = 0;
  if (heif_image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1) == 0) return;
  std::string block(heif_image_handle_get_metadata_size(handle, id), '\0');
  if (block.empty()) return;
  check_heif(heif_image_handle_get_metadata(handle, id, block.data()));
  // It begins with the distance to the TIFF header. A wrong one shows later as damaged EXIF data.
  size_t distance = 0;
  for (const unsigned char byte : block.substr(0, 4)) distance = distance << 8U | byte;
  info.exif = 4 + distance < block.size() ? block.substr(4 + distance) : block;
}

}  // namespace

StoredImage read_heif(ImageInput& input) {
  const HeifContext context(heif_context_alloc(), heif_context_free);
  const HeifHandle handle = open_primary_image(context.get(), input.bytes());
  const HeifImage decoded = decode_heif(handle.get());
  const int bits = heif_image_get_bits_per_pixel_range(decoded.get(), heif_channel_interleaved);
  // The orientation in the EXIF data only repeats what libheif has already done.
  StoredImage stored{.image = copy_heif_pixels(decoded.get(), bits),
                     .colour_space = heif_colour_space(handle.get(), decoded.get()),
                     .orientation = 1,
                     .info = {.bits = bits}};
  if (heif_image_handle_has_alpha_channel(handle.get()) != 0) {
    finish_alpha(stored.image, heif_image_handle_is_premultiplied_alpha(handle.get()) != 0
                                   ? AlphaKind::premultiplied
                                   : AlphaKind::straight);
  }
  read_heif_exif(handle.get(), stored.info);
  return stored;
}

}  // namespace warplens
