// PNG through libpng.
#include <png.h>

#include <format>
#include <set>

#include "io/alpha.hpp"
#include "io/opencv_bridge.hpp"
#include "io/readers.hpp"

namespace warplens {
namespace {

class PngDecoder {
 public:
  PngDecoder()
      : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Image read(std::istream& file) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, &file, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours give a better message.
    png_read_info(png_, info_);
    const Size size{static_cast<int>(png_get_image_width(png_, info_)),
                    static_cast<int>(png_get_image_height(png_, info_))};
    admit_picture(size);
    Image image(size, png_get_bit_depth(png_, info_) == 16 ? Format::rgba16 : Format::rgba8);
    const bool has_alpha =
        (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 || has(PNG_INFO_tRNS);
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_filler(png_, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png_);
    cv::Mat pixels = as_matrix(image);
    for (int pass = png_set_interlace_handling(png_); pass > 0; --pass) {
      for (int y = 0; y < size.height; ++y) png_read_row(png_, pixels.ptr(y), nullptr);
    }
    png_read_end(png_, info_);  // EXIF data may come after the pixels.
    if (has_alpha) finish_alpha(image, AlphaKind::straight);
    return image;
  }

  [[nodiscard]] std::string exif() const {
    png_uint_32 size = 0;
    png_byte* block = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &block) == 0) return "";
    return {reinterpret_cast<const char*>(block), size};
  }

  /// The names of the chunks about colour and EXIF that libpng had to leave out.
  [[nodiscard]] std::vector<std::string> damaged_chunks() const {
    std::vector<std::string> names;
    for (const auto& [name, flag] : {std::pair("cICP", PNG_INFO_cICP),
                                     {"iCCP", PNG_INFO_iCCP},
                                     {"gAMA", PNG_INFO_gAMA},
                                     {"cHRM", PNG_INFO_cHRM},
                                     {"eXIf", PNG_INFO_eXIf}}) {
      if (warned_about_.contains(name) && !has(flag)) names.emplace_back(name);
    }
    return names;
  }

  /// In the standard's order of precedence.
  [[nodiscard]] ColourSpace colour_space() const {
    png_byte primaries = 0;
    png_byte transfer = 0;
    png_byte matrix = 0;
    png_byte full_range = 0;
    if (png_get_cICP(png_, info_, &primaries, &transfer, &matrix, &full_range) != 0)
      return CodePoints{primaries, transfer, full_range != 0};

    char* name = nullptr;
    int compression = 0;
    png_byte* profile = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &profile, &size) != 0)
      return IccProfile{{reinterpret_cast<const char*>(profile), size}};
    return has(PNG_INFO_sRGB) ? Srgb{} : stated_colorimetry();
  }

 private:
  [[nodiscard]] bool has(png_uint_32 chunk) const { return png_get_valid(png_, info_, chunk) != 0; }

  [[nodiscard]] ColourSpace stated_colorimetry() const {
    if (!has(PNG_INFO_gAMA) && !has(PNG_INFO_cHRM)) return Untagged{};
    Colorimetry stated;
    auto& [red, green, blue, white] = stated.primaries;
    png_get_cHRM(png_, info_, &white.x, &white.y, &red.x, &red.y, &green.x, &green.y, &blue.x,
                 &blue.y);
    if (double encoding = 0; png_get_gAMA(png_, info_, &encoding) != 0 && encoding > 0)
      stated.gamma = 1 / encoding;
    // This is how many programs write sRGB, and how browsers read it.
    const bool means_srgb =
        are_srgb_primaries(stated.primaries) && std::abs(stated.gamma.value_or(2.2) - 2.2) < 0.03;
    return means_srgb ? ColourSpace(Srgb{}) : stated;
  }

  static void on_read(png_struct* png, png_byte* data, size_t count) {
    auto& file = *static_cast<std::istream*>(png_get_io_ptr(png));
    if (!file.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(count)))
      refuse_as_damaged("the file ends too soon");
  }
  static void on_error(png_struct* /*png*/, const char* message) { refuse_as_damaged(message); }
  /// A warning about a chunk begins with its name.
  static void on_warning(png_struct* png, const char* message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))
        ->warned_about_.emplace(std::string_view(message).substr(0, 4));
  }

  std::set<std::string> warned_about_;
  png_struct* png_;
  png_info* info_;
};

}  // namespace

StoredImage read_png(ImageInput& input) {
  PngDecoder decoder;
  const Image image = decoder.read(input.stream());
  StoredImage stored{image, decoder.colour_space(), {}, {.exif = decoder.exif()}};
  for (const std::string& chunk : decoder.damaged_chunks()) {
    stored.info.warnings.push_back(std::format("its {} (the {} chunk) is damaged, and was ignored",
                                               chunk == "eXIf" ? "EXIF data" : "colour profile",
                                               chunk));
  }
  return stored;
}

}  // namespace warplens
