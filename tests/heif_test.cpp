// HEIC and AVIF files, which libheif writes for these tests.
#include <libheif/heif.h>

#include "io/files.hpp"
#include "support/command_line.hpp"
#include "support/quadrants.hpp"
#include "support/sample_files.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct HeifForm {
  int bits = 8;
  int orientation = 1;          ///< As EXIF numbers it. The file says it with `irot` and `imir`.
  int alpha = 255;              ///< Of the top left quadrant.
  bool is_narrow_grey = false;  ///< The red channel, as grey from 16 to 235.
  heif_color_primaries primaries = heif_color_primaries_ITU_R_BT_709_5;
  std::string profile = {};
  std::string exif = {};
};

class Heif : public CommandLine, public testing::WithParamInterface<heif_compression_format> {
 protected:
  static void check(const heif_error& outcome) {
    if (outcome.code != heif_error_Ok) throw Error(outcome.message);
  }

  static void add_plane(heif_image* image, heif_channel channel, const cv::Mat& bytes, int bits) {
    check(heif_image_add_plane(image, channel, bytes.cols, bytes.rows, bits));
    int stride = 0;
    uint8_t* samples = heif_image_get_plane(image, channel, &stride);
    const cv::Mat plane(bytes.size(), bits > 8 ? CV_16U : CV_8U, samples, stride);
    bytes.convertTo(plane, plane.depth(), ((1 << bits) - 1) / 255.0);
  }

  static heif_image* make_picture(const HeifForm& form) {
    std::vector<cv::Mat> planes;
    cv::split(quadrant_matrix(photo_colours(), CV_8UC3), planes);
    heif_image* image = nullptr;
    if (form.is_narrow_grey) {
      check(heif_image_create(64, 48, heif_colorspace_monochrome, heif_chroma_monochrome, &image));
      add_plane(image, heif_channel_Y, planes[0], form.bits);
    } else {
      check(heif_image_create(64, 48, heif_colorspace_RGB, heif_chroma_444, &image));
      add_plane(image, heif_channel_R, planes[0], form.bits);
      add_plane(image, heif_channel_G, planes[1], form.bits);
      add_plane(image, heif_channel_B, planes[2], form.bits);
    }
    if (form.alpha < 255)
      add_plane(image, heif_channel_Alpha,
                quadrant_matrix({{{1.0 * form.alpha}, {255}, {255}, {255}}}, CV_8U), form.bits);
    if (!form.profile.empty())
      check(heif_image_set_raw_color_profile(image, "prof", form.profile.data(),
                                             form.profile.size()));
    return image;
  }

  void write(const HeifForm& form) const {
    const auto own = []<class T>(T* object, auto release) {
      return std::unique_ptr<T, decltype(release)>(object, release);
    };
    const auto context = own(heif_context_alloc(), heif_context_free);
    const auto image = own(make_picture(form), heif_image_release);
    const auto nclx = own(heif_nclx_color_profile_alloc(), heif_nclx_color_profile_free);
    nclx->color_primaries = form.primaries;
    nclx->full_range_flag = form.is_narrow_grey ? 0 : 1;
    check(heif_image_set_nclx_color_profile(image.get(), nclx.get()));
    const auto options = own(heif_encoding_options_alloc(), heif_encoding_options_free);
    options->output_nclx_profile = nclx.get();
    options->macOS_compatibility_workaround_no_nclx_profile = 0;
    options->image_orientation = static_cast<heif_orientation>(form.orientation);

    heif_encoder* found = nullptr;
    const heif_encoder_descriptor* descriptor = nullptr;
    heif_get_encoder_descriptors(GetParam(), is_avif() ? "aom" : "x265", &descriptor, 1);
    check(heif_context_get_encoder(context.get(), descriptor, &found));
    const auto encoder = own(found, heif_encoder_release);
    check(heif_encoder_set_lossy_quality(found, 95));
    heif_image_handle* added = nullptr;
    check(heif_context_encode_image(context.get(), image.get(), found, options.get(), &added));
    const auto handle = own(added, heif_image_handle_release);
    if (!form.exif.empty()) {
      check(heif_context_add_exif_metadata(context.get(), added, form.exif.data(),
                                           static_cast<int>(form.exif.size())));
    }
    check(heif_context_write_to_file(context.get(), file.c_str()));
  }

  [[nodiscard]] Image written_and_loaded(const HeifForm& form) const {
    write(form);
    return load_image(file);
  }

  /// As older encoders wrote it: the alpha, which is the last item, is neither turned nor mirrored.
  static std::string without_alpha_transforms(std::string bytes) {
    const auto byte_at = [&](size_t at) { return size_t{static_cast<uint8_t>(bytes.at(at))}; };
    const size_t table = bytes.find("ipma");
    std::vector<std::string> properties{"none"};
    for (size_t at = bytes.find("ipco") + 4; at + 4 < table; at += byte_at(at + 3))
      properties.push_back(bytes.substr(at + 4, 4));
    size_t entry = table + 12;
    for (size_t item = 1; item < byte_at(table + 11); ++item) entry += 3 + byte_at(entry + 2);
    for (size_t at = entry + 3; at < entry + 3 + byte_at(entry + 2); ++at) {
      const std::string& name = properties.at(byte_at(at) % 128);
      if (name == "irot" || name == "imir" || name == "clap") bytes[at] = 0;
    }
    return bytes;
  }

  static bool is_avif() { return GetParam() == heif_compression_AV1; }

  std::string file = folder / (is_avif() ? "photo.avif" : "photo.HEIC");
};

TEST_P(Heif, EveryDepthIsScaled) {
  for (const int bits : {8, 10, 12}) {
    SCOPED_TRACE(bits);
    const Image image = written_and_loaded({.bits = bits, .alpha = 100});
    EXPECT_EQ(image.format(), bits == 8 ? Format::rgba8 : Format::rgba16);
    expect_quadrants(image, photo_colours(), 2);
    EXPECT_NEAR(quadrant_of(image, 0)[3], 100, 1);
  }
}

TEST_P(Heif, GreyOfANarrowRangeIsWidened) {
  for (const int bits : {8, 10}) {
    const Image image = written_and_loaded({.bits = bits, .is_narrow_grey = true});
    expect_quadrant(image, 0, {214, 214, 214}, 2);
    expect_quadrant(image, 1, {28, 28, 28}, 2);
  }
}

TEST_P(Heif, IsTurnedAndMirroredOnceAsTheFileSays) {
  const std::array<std::array<size_t, 4>, 8> orders{{{0, 1, 2, 3},
                                                     {1, 0, 3, 2},
                                                     {3, 2, 1, 0},
                                                     {2, 3, 0, 1},
                                                     {0, 2, 1, 3},
                                                     {2, 0, 3, 1},
                                                     {3, 1, 2, 0},
                                                     {1, 3, 0, 2}}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    for (const int alpha : {255, 100}) {
      SCOPED_TRACE(testing::Message() << "orientation " << orientation << ", alpha " << alpha);
      // A phone repeats the orientation in the EXIF data.
      const Image image = written_and_loaded(
          {.orientation = orientation, .alpha = alpha, .exif = camera_exif(orientation)});
      EXPECT_EQ(image.size(), (orientation < 5 ? Size{64, 48} : Size{48, 64}));
      expect_quadrants(image, photo_colours_in_order(orders.at(orientation - 1)), 2);
    }
  }
}

TEST_P(Heif, AlphaTurnsWithTheColoursEvenIfTheFileDoesNotSaySo) {
  // Where the top left quadrant goes.
  for (const auto& [orientation, place] : {std::pair(2, 1), {4, 2}, {6, 1}, {7, 3}, {8, 2}}) {
    SCOPED_TRACE(orientation);
    const Image whole = written_and_loaded({.bits = 10, .orientation = orientation, .alpha = 100});
    const Image older = decode_image(without_alpha_transforms(read_file(file)), file);
    EXPECT_EQ(older.size(), whole.size());
    for (const Image& image : {whole, older}) {
      expect_quadrant(image, place, photo_colours()[0], 2);
      EXPECT_NEAR(quadrant_of(image, place)[3], 100, 1);
    }
  }
}

TEST_P(Heif, ColoursFollowAProfileOrCodePoints) {
  expect_quadrant(written_and_loaded({.profile = display_p3_profile()}), 0, {219, 41, 23}, 3);
  expect_quadrant(
      written_and_loaded({.bits = 10, .primaries = heif_color_primaries_SMPTE_EG_432_1}), 0,
      {219, 41, 23}, 3);
}

TEST_P(Heif, CountsAsAnImageInAFolderAndKeepsItsExifData) {
  write({.exif = camera_exif(1)});
  const Words command{"apply", "grey", folder.path(), "-o", folder / "out"};
  // photo.png lies beside it.
  ASSERT_EQ(run(command).exit_code, 0);
  EXPECT_TRUE(
      std::filesystem::exists(folder / (is_avif() ? "out/photo.avif.png" : "out/photo.HEIC.png")));
  std::filesystem::remove(photo);
  ASSERT_EQ(run(command).exit_code, 0);
  EXPECT_THAT(read_file(folder / "out/photo.png"), HasSubstr("Pinhole"));
  expect_one_line(run({"apply", "grey", file, "-o", folder / "a.heic"}), 2, "must end in");
}

TEST_P(Heif, ABadFileIsRefusedWithItsCause) {
  write({});
  std::string bytes = read_file(file);
  EXPECT_THAT([&] { decode_image(bytes.substr(0, bytes.size() - 20), "cut"); },
              ThrowsMessage<Error>(HasSubstr("truncated")));
  for (size_t at = 0; (at = bytes.find("ispe", at + 1)) != std::string::npos;)
    bytes.replace(at + 8, 8, big_endian({70000, 70000}));
  EXPECT_THAT([&] { decode_image(bytes, "huge"); },
              ThrowsMessage<Error>(HasSubstr("past the limits")));
}

INSTANTIATE_TEST_SUITE_P(Codecs, Heif, testing::Values(heif_compression_HEVC, heif_compression_AV1),
                         [](const auto& codec) {
                           return codec.param == heif_compression_AV1 ? "avif" : "heic";
                         });

}  // namespace
}  // namespace warplens::test
