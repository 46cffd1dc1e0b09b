// What a save keeps of a photo's EXIF data, and the options for saving.
#include <libexif/exif-data.h>

#include "io/files.hpp"
#include "support/command_line.hpp"
#include "support/quadrants.hpp"
#include "support/sample_files.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class Metadata : public CommandLine {
 protected:
  /// As libexif words it; empty if it is missing.
  static std::string tag_of(const std::string& file, ExifIfd ifd, int tag) {
    const std::string block = std::string("Exif\0\0", 6) + load_image_with_info(file).info.exif;
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                     exif_data_unref);
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data.get(), reinterpret_cast<const uint8_t*>(block.data()), block.size());
    ExifEntry* entry = exif_content_get_entry(data->ifd[ifd], static_cast<ExifTag>(tag));
    std::array<char, 100> text{};
    return entry == nullptr ? "" : exif_entry_get_value(entry, text.data(), text.size());
  }

  [[nodiscard]] Outcome copy_to(const std::string& output, const Words& more = {}) const {
    Words words{"apply", "blur", photo, "-o", output, "--set", "radius=0", "--device", "cpu"};
    words.insert(words.end(), more.begin(), more.end());
    return run(words);
  }
};

TEST_F(Metadata, SurvivesWithThePictureUprightAndNoThumbnail) {
  for (const auto& [from, to] :
       {std::pair(".jpg", "a.png"), {".png", "a.webp"}, {".webp", "a.jpg"}}) {
    SCOPED_TRACE(to);
    write_file_atomically(photo, encode_photo(from, "", camera_exif(6)));
    const std::string saved = folder / to;
    expect_one_line(copy_to(saved), 0, "wrote");
    expect_quadrants(load_image(saved), photo_colours_in_order({2, 0, 3, 1}), 3);
    EXPECT_EQ(tag_of(saved, EXIF_IFD_0, EXIF_TAG_MAKE), "Pinhole");
    EXPECT_EQ(tag_of(saved, EXIF_IFD_GPS, EXIF_TAG_GPS_LATITUDE_REF), "N");
    EXPECT_EQ(tag_of(saved, EXIF_IFD_0, EXIF_TAG_ORIENTATION), "Top-left");
    EXPECT_EQ(tag_of(saved, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE), "sRGB");
    EXPECT_EQ(tag_of(saved, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION), "48");
    EXPECT_THAT(read_file(saved), testing::Not(HasSubstr("old picture")));
  }
}

TEST_F(Metadata, IsTakenFromAmongATiffsOwnTags) {
  write_tiff_file(photo, cv::Mat(200, 200, CV_8UC3, cv::Scalar()), {.artist = "A. Painter"});
  ASSERT_EQ(copy_to(result).exit_code, 0);
  EXPECT_EQ(tag_of(result, EXIF_IFD_0, EXIF_TAG_ARTIST), "A. Painter");
}

TEST_F(Metadata, IsLeftOutOnRequestAndSaidToBeWhereItMustBe) {
  write_file_atomically(photo, encode_photo(".jpg", "", camera_exif(6)));
  expect_one_line(copy_to(result, {"--strip"}), 0, "wrote");
  EXPECT_THAT(read_file(result), testing::Not(HasSubstr("eXIf")));
  EXPECT_EQ(load_image(result).size(), (Size{48, 64}));
  EXPECT_THAT(copy_to(folder / "a.bmp").err, HasSubstr("the EXIF data was left out"));
}

TEST_F(Metadata, DamageCostsOnlyAWarning) {
  const std::string whole = camera_exif(1);
  for (const std::string& exif : {std::string(200, 'x'), whole.substr(0, 20),
                                  whole.substr(0, 4) + big_endian({9999}) + whole.substr(8)}) {
    for (const char* extension : {".jpg", ".webp", ".png"}) {
      SCOPED_TRACE(extension + testing::PrintToString(exif.substr(0, 10)));
      write_file_atomically(photo, extension == std::string(".png")
                                       ? with_png_chunk(encode_photo(".png", ""), "eXIf", exif)
                                       : encode_photo(extension, "", exif));
      const Outcome outcome = copy_to(result, {"--json"});
      expect_one_line(outcome, 0, "its EXIF data");
      EXPECT_EQ(nlohmann::json::parse(outcome.out)["results"][0]["warnings"].size(), 1U);
      expect_quadrants(load_image(result), photo_colours(), 2);
    }
  }
}

TEST_F(Metadata, QualityAppliesToLossyFormats) {
  save_image(photo, random_bits<Format::rgba8>({64, 64}, 1));
  for (const char* name : {"a.jpg", "a.webp"}) {
    const auto size_with = [&](const Words& options) {
      expect_one_line(copy_to(folder / name, options), 0, "wrote");
      return std::filesystem::file_size(folder / name);
    };
    EXPECT_LT(size_with({"--quality", "20"}), size_with({"--quality", "70"})) << name;
    EXPECT_LT(size_with({"--quality", "70"}), size_with({})) << name;
  }
  EXPECT_THAT(copy_to(result, {"--quality", "20"}).err, HasSubstr("--quality has no effect"));
  expect_one_line(copy_to(folder / "a.jpg", {"--quality", "0"}), 2, "--quality");
}

}  // namespace
}  // namespace warplens::test
