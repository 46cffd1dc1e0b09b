#include "io/image_files.hpp"

#include <ImfRgbaFile.h>

#include <opencv2/imgcodecs.hpp>

#include "core/convert.hpp"
#include "engine/compare.hpp"
#include "io/files.hpp"
#include "io/resample.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class ImageFiles : public testing::Test {
 protected:
  /// Through a file that OpenCV writes, in its own BGRA order.
  Image written_and_loaded(const char* name, const cv::Mat& pixels) {
    cv::imwrite(folder / name, pixels);
    return load_image(folder / name);
  }

  Image saved_and_loaded(const std::string& name, const Image& image) {
    save_image(folder / name, image);
    return convert(load_image(folder / name), Format::rgba8);
  }

  TemporaryFolder folder;
};

TEST_F(ImageFiles, EveryFormatGivesThePictureBack) {
  const Image image = rgba_image({33, 17}, {{200, 120, 60, 255}});
  for (const std::string_view extension : image_extensions) {
    const bool lossy = extension.starts_with(".jp") || extension == ".hdr";
    EXPECT_EQ(find_mismatch(saved_and_loaded("a" + std::string(extension), image), image,
                            {.difference = lossy ? 2.0 : 0.0}),
              std::nullopt)
        << extension;
    const Image grey = image_of<uint8_t>({9, 5}, Format::grey8, {90});
    EXPECT_NEAR(rgba_at(saved_and_loaded("g" + std::string(extension), grey), 4, 2)[1], 90, 1)
        << extension;
  }
}

TEST_F(ImageFiles, AlphaSurvivesWhereTheFormatHoldsIt) {
  const Image image = rgba_image({2, 2}, {{200, 100, 50, 128}, {1, 2, 3, 255}});
  for (const char* name : {"a.png", "a.tif", "a.webp", "a.bmp", "a.exr"}) {
    const Image loaded = saved_and_loaded(name, image);
    EXPECT_TRUE(loaded.transparent()) << name;
    EXPECT_EQ(find_mismatch(loaded, image, {.difference = 1}), std::nullopt) << name;
  }
}

TEST_F(ImageFiles, AlphaThatIsLostIsSaid) {
  EXPECT_THAT(save_image(folder / "a.jpg", rgba_image({8, 8}, {{0, 0, 0, 0}})),
              HasSubstr("laid over white"));
  EXPECT_EQ(rgba_at(load_image(folder / "a.jpg"), 3, 3), (Rgba{255, 255, 255, 255}));
  EXPECT_EQ(save_image(folder / "b.jpg", rgba_image({8, 8}, {{0, 0, 0, 255}})), "");
}

TEST_F(ImageFiles, SixteenBitsAreScaled) {
  const Image image =
      written_and_loaded("a.png", cv::Mat(1, 1, CV_16UC4, {0, 257 * 100, 65535, 257 * 50}));
  EXPECT_TRUE(image.transparent());
  EXPECT_EQ(rgba_at(convert(image, Format::rgba8), 0, 0), (Rgba{255, 100, 0, 50}));
  // Tone mapping sees all sixteen: this is black in eight.
  const Image dark = written_and_loaded("b.tif", cv::Mat(1, 1, CV_16UC1, cv::Scalar(100)));
  EXPECT_NEAR(convert(dark, Format::rgba32f).view<float4>().at(0, 0).y, 100 / 65535.0 / 12.92,
              1e-9);
}

TEST_F(ImageFiles, WhiteInASixteenBitBmpIsWhite) {
  std::string bmp(58, '\0');
  bmp.replace(0, 2, "BM");
  // Where the pixels start, the header's size, the width, the height, the planes and the bits.
  for (const auto& [at, value] : {std::pair(10, 54), {14, 40}, {18, 1}, {22, 1}, {26, 1}, {28, 16}})
    bmp[at] = static_cast<char>(value);
  bmp.replace(54, 2, "\xff\x7f");
  EXPECT_EQ(rgba_at(decode_image(bmp, "a.bmp"), 0, 0), (Rgba{255, 255, 255, 255}));
}

TEST_F(ImageFiles, FloatsAreLinearLightBothWays) {
  const Image image = written_and_loaded("a.pfm", cv::Mat(1, 1, CV_32FC3, {-1, 0.5, 7}));
  EXPECT_EQ(image.view<float4>().at(0, 0).x, 7);
  EXPECT_EQ(rgba_at(convert(image, Format::rgba8), 0, 0), (Rgba{255, 188, 0, 255}));
  save_image(folder / "b.exr", rgba_image({1, 1}, {{255, 188, 0, 255}}));
  Imf::RgbaInputFile file((folder / "b.exr").c_str());
  Imf::Rgba stored;
  file.setFrameBuffer(&stored, 1, 1);
  file.readPixels(0);
  EXPECT_NEAR(stored.g, 0.5029, 1e-3);
  EXPECT_NEAR(stored.r, 1, 1e-6);
}

TEST_F(ImageFiles, EveryExifOrientationComesOutUpright) {
  cv::Mat pixels(24, 40, CV_8UC3);
  cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  for (uint8_t orientation = 1; orientation <= 8; ++orientation) {
    const std::vector<std::vector<uint8_t>> exif{{'M', 'M',         0,    42, 0, 0, 0, 8, 0,
                                                  1,   1,           0x12, 0,  3, 0, 0, 0, 1,
                                                  0,   orientation, 0,    0,  0, 0, 0, 0}};
    ASSERT_TRUE(cv::imwriteWithMetadata(folder / "a.jpg", pixels, {cv::IMAGE_METADATA_EXIF}, exif));
    // In this mode OpenCV turns the picture itself.
    const Image expected =
        written_and_loaded("upright.png", cv::imread(folder / "a.jpg", cv::IMREAD_COLOR));
    EXPECT_EQ(expected.size().width, orientation < 5 ? 40 : 24);
    EXPECT_EQ(find_mismatch(load_image(folder / "a.jpg"), expected, {}), std::nullopt)
        << int{orientation};
  }
}

TEST_F(ImageFiles, ABadFileIsRefusedWithItsCause) {
  const auto refused = [&](const char* name, const char* cause) {
    EXPECT_THAT([&] { load_image(folder / name); },
                ThrowsMessage<Error>(testing::AllOf(HasSubstr(name), HasSubstr(cause))));
  };
  refused("missing.png", "No such file");
  write_file_atomically(folder / "empty.png", "");
  refused("empty.png", "empty");
  write_file_atomically(folder / "text.png", "Dear reader, this is no picture.");
  refused("text.png", "not a PNG");
  fs::create_directory(folder / "folder.png");
  refused("folder.png", "directory");
}

TEST_F(ImageFiles, ATruncatedFileOfAnyFormatIsRefused) {
  for (const std::string_view extension : image_extensions) {
    const std::string path = folder / ("cut" + std::string(extension));
    save_image(path, random_bits<Format::rgba8>({200, 150}, 1));
    fs::resize_file(path, fs::file_size(path) * 2 / 3);
    EXPECT_THAT([&] { load_image(path); }, ThrowsMessage<Error>(HasSubstr("truncated")))
        << extension;
  }
}

TEST_F(ImageFiles, ContentDecidesTheFormat) {
  save_image(folder / "a.png", rgba_image({3, 2}, {{1, 2, 3, 255}}));
  fs::rename(folder / "a.png", folder / "50% ## é 猫.JPG");
  EXPECT_EQ(rgba_at(load_image(folder / "50% ## é 猫.JPG"), 2, 1), (Rgba{1, 2, 3, 255}));
}

TEST_F(ImageFiles, AFailedSaveLeavesTheOldFileWhole) {
  write_file_atomically(folder / "a.webp", "the old file");
  EXPECT_THAT([&] { save_image(folder / "a.webp", rgba_image({20000, 1}, {{0, 0, 0, 255}})); },
              ThrowsMessage<Error>(HasSubstr("cannot encode")));
  EXPECT_EQ(read_file(folder / "a.webp"), "the old file");
}

TEST_F(ImageFiles, ASaveKeepsModeAndLink) {
  write_file_atomically(folder / "real", "old");
  fs::permissions(folder / "real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder / "link");
  write_file_atomically(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Resample, KeepsTheShapeAndTakesNoColourFromInvisiblePixels) {
  EXPECT_EQ(with_area({16, 9}, int64_t{3840} * 2160), (Size{3840, 2160}));
  const Image wide = resample(rgba_image({2, 1}, {{255, 0, 0, 255}, {0, 255, 0, 0}}), {8, 1});
  EXPECT_THAT(rgba_at(wide, 4, 0), testing::ElementsAre(255, 0, 0, testing::Lt(128)));
}

}  // namespace
}  // namespace warplens::test
