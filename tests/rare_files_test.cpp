// The less common forms of image and text files are read correctly, or refused.
#include <tiffio.h>

#include <format>
#include <opencv2/imgcodecs.hpp>

#include "classroom/saved_scene.hpp"
#include "io/files.hpp"
#include "support/command_line.hpp"
#include "support/quadrants.hpp"
#include "support/sample_files.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class RareFiles : public CommandLine {
 protected:
  [[nodiscard]] Image through_tiff(const cv::Mat& samples, const TiffForm& form) const {
    write_tiff_file(photo, samples, form);
    return load_image(photo);
  }

  /// Of one pixel, with `rest` after the header of 40 bytes.
  static std::string bmp_with_masks(const std::string& rest) {
    std::string bmp = "BM" + std::string(52, '\0') + rest;
    for (const auto& [at, value] :
         {std::pair(10, 66), {14, 40}, {18, 1}, {22, 1}, {26, 1}, {28, 32}, {30, 3}})
      bmp[at] = static_cast<char>(value);
    return bmp;
  }
};

TEST_F(RareFiles, ATiffIsTurnedAsItSaysInEveryLayout) {
  const cv::Mat colours = quadrant_matrix(photo_colours(), CV_8UC3);
  cv::Mat deep;
  colours.convertTo(deep, CV_16U, 257);
  for (const auto& [orientation, order] : std::map<int, std::array<size_t, 4>>{{1, {0, 1, 2, 3}},
                                                                               {2, {1, 0, 3, 2}},
                                                                               {3, {3, 2, 1, 0}},
                                                                               {6, {2, 0, 3, 1}},
                                                                               {7, {3, 1, 2, 0}}}) {
    SCOPED_TRACE(orientation);
    const Quadrants expected = photo_colours_in_order(order);
    for (const int layout : {0, 1, 2, 3}) {
      const TiffForm form{
          .orientation = orientation, .tiled = layout > 1, .planar = layout % 2 == 1};
      expect_quadrants(through_tiff(colours, form), expected, 0);
      expect_quadrants(through_tiff(deep, form), expected, 0);
    }
    const Image indexed =
        through_tiff(quadrant_matrix({{{0}, {1}, {2}, {3}}}, CV_8UC1),
                     {.photometric = PHOTOMETRIC_PALETTE, .orientation = orientation});
    EXPECT_EQ(indexed.size().width, orientation < 5 ? 64 : 48);
    expect_quadrants(indexed, expected, 0);
  }
}

TEST_F(RareFiles, AGreyTiffKeepsItsAlphaAndItsSense) {
  EXPECT_EQ(quadrant_of(through_tiff({4, 4, CV_8UC2, cv::Scalar(50, 128)},
                                     {.photometric = PHOTOMETRIC_MINISBLACK,
                                      .extra_sample = EXTRASAMPLE_ASSOCALPHA}),
                        0),
            (Rgba{100, 100, 100, 128}));
  EXPECT_EQ(quadrant_of(through_tiff({4, 4, CV_16UC1, cv::Scalar(55 * 257)},
                                     {.photometric = PHOTOMETRIC_MINISWHITE}),
                        0),
            (Rgba{200, 200, 200, 255}));
}

TEST_F(RareFiles, NetpbmIsScaledByItsMaximum) {
  for (const uint32_t maximum : {15U, 255U, 1023U, 4095U, 65535U}) {
    const std::string header = std::format("\n# Made by hand.\n1 1\n{}\n", maximum);
    std::string binary = "P6" + header;
    std::string text = "P3" + header;
    for (const uint32_t sample : {maximum, maximum / 3, 0U}) {
      binary += big_endian({sample}).substr(maximum > 255 ? 2 : 3);
      text += std::format("{} ", sample);
    }
    for (const std::string& bytes : {binary, text})
      EXPECT_EQ(quadrant_of(decode_image(bytes, "a.ppm"), 0), (Rgba{255, 85, 0, 255})) << bytes;
  }
}

TEST_F(RareFiles, AFormatThatOpenCvMayMisreadIsRefused) {
  for (const char* extension : {".pam", ".jp2", ".ras", ".jxl"}) {
    std::vector<uint8_t> bytes;
    ASSERT_TRUE(cv::imencode(extension, photo_for_opencv(), bytes));
    EXPECT_THAT([&] { decode_image(std::string(bytes.begin(), bytes.end()), "a"); },
                ThrowsMessage<Error>(HasSubstr("it is not a PNG")));
  }
}

TEST_F(RareFiles, ABmpsMasksAndPaletteAreNotMisread) {
  const std::string pixel = big_endian({0x1e140a00});
  EXPECT_EQ(
      rgba_at(decode_image(bmp_with_masks(big_endian({0xff00, 0xff0000, 0xff000000}) + pixel), "a"),
              0, 0),
      (Rgba{10, 20, 30, 255}));
  EXPECT_THAT(
      [&] { decode_image(bmp_with_masks(big_endian({0xff, 0xff00, 0xff0000}) + pixel), "a"); },
      ThrowsMessage<Error>(HasSubstr("masks")));
  // OS/2's header, two colours and one pixel.
  const std::string os2 = "BM" +
                          big_endian({0, 0, 0x20000000, 0x0c000000, 0x01000100, 0x01000100}) +
                          "\x1e\x14\x0a\x01\x01\x01" + big_endian({0});
  EXPECT_EQ(rgba_at(decode_image(os2, "a"), 0, 0), (Rgba{10, 20, 30, 255}));
}

TEST_F(RareFiles, AGreyPngMayHaveOneTransparentLevel) {
  std::vector<uint8_t> png;
  cv::imencode(".png", quadrant_matrix({{{7}, {8}, {8}, {8}}}, CV_8UC1), png);
  const Image image = decode_image(with_png_chunk({png.begin(), png.end()}, "tRNS", {0, 7}), "a");
  EXPECT_TRUE(image.transparent());
  EXPECT_EQ(quadrant_of(image, 0)[3], 0);
  EXPECT_EQ(quadrant_of(image, 1), (Rgba{8, 8, 8, 255}));
}

TEST_F(RareFiles, TextInAWideEncodingGetsOneLineThatNamesIt) {
  const auto widened = [](const std::string& before, const std::string& after) {
    std::string text;
    for (const char letter : std::string("// A kernel.\n"))
      text.append(before).append(1, letter).append(after);
    return text;
  };
  const std::string zero(1, '\0');
  const std::string kernel = folder / "wide.cu";
  for (const auto& [text, encoding] :
       {std::pair("\xff\xfe" + widened("", zero), "UTF-16"),
        {"\xfe\xff" + widened(zero, ""), "UTF-16"},
        {widened("", zero), "UTF-16"},
        {big_endian({0xfffe0000}) + widened("", std::string(3, '\0')), "UTF-32"}}) {
    write_file_atomically(kernel, text);
    expect_one_line(
        run({"apply", "grey", photo, "-o", result, "--kernel", kernel, "--device", "sim"}), 1,
        encoding);
    EXPECT_THAT([&] { load_scene(kernel); }, ThrowsMessage<Error>(HasSubstr(encoding)));
  }
}

}  // namespace
}  // namespace warplens::test
