// A file's colours come out as a colour-managed viewer shows them.
#include <tiffio.h>
#include <turbojpeg.h>

#include <opencv2/imgcodecs.hpp>

#include "engine/compare.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "support/quadrants.hpp"
#include "support/sample_files.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ColourProfiles : public testing::Test {
 protected:
  static Image decoded(const std::string& bytes) {
    const LoadedImage loaded = decode_image_with_info(bytes, "photo");
    EXPECT_THAT(loaded.info.warnings, testing::IsEmpty());
    return loaded.image;
  }

  static std::string photo_with_chunk(const std::string& name, const std::string& data) {
    return with_png_chunk(encode_photo(".png", ""), name, data);
  }

  static void expect_warning_and_picture(const std::string& bytes) {
    const LoadedImage loaded = decode_image_with_info(bytes, "photo");
    EXPECT_THAT(loaded.info.warnings, ElementsAre(HasSubstr("its colour")));
    expect_quadrants(loaded.image, photo_colours(), 2);
  }

  [[nodiscard]] std::string as_tiff(const cv::Mat& samples, const TiffForm& form) const {
    write_tiff_file(folder / "a.tif", samples, form);
    return read_file(folder / "a.tif");
  }

  static std::string linear_grey_profile() {
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 1);
    std::string bytes = bytes_of_profile(cmsCreateGrayProfile(cmsD50_xyY(), curve));
    cmsFreeToneCurve(curve);
    return bytes;
  }

  /// Of a press on which only the cyan ink shows, and as grey: from L* 100 down to 0.
  static std::string odd_press_profile() {
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(profile, 2.1);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    std::vector<uint16_t> table;
    for (int corner = 0; corner < 16; ++corner)
      table.insert(table.end(), {static_cast<uint16_t>(corner < 8 ? 0xff00 : 0), 0x8000, 0x8000});
    cmsPipeline* steps = cmsPipelineAlloc(nullptr, 4, 3);
    for (cmsStage* stage : {cmsStageAllocToneCurves(nullptr, 4, nullptr),
                            cmsStageAllocCLut16bit(nullptr, 2, 4, 3, table.data()),
                            cmsStageAllocToneCurves(nullptr, 3, nullptr)})
      cmsPipelineInsertStage(steps, cmsAT_END, stage);
    cmsWriteTag(profile, cmsSigAToB0Tag, steps);
    cmsPipelineFree(steps);
    return bytes_of_profile(profile);
  }

  TemporaryFolder folder;
  const cv::Scalar red_of_display_p3{219, 41, 23};
  const cv::Scalar red_of_adobe_rgb{233, 57, 34};
};

TEST_F(ColourProfiles, WideGamutsAreConvertedInEveryFormat) {
  for (const auto& [profile, red] : {std::pair(display_p3_profile(), red_of_display_p3),
                                     {adobe_rgb_profile(), red_of_adobe_rgb}}) {
    for (const char* extension : {".jpg", ".png", ".webp"}) {
      SCOPED_TRACE(extension);
      expect_quadrant(decoded(encode_photo(extension, profile)), 0, red, 3);
    }
    cv::Mat samples = quadrant_matrix(photo_colours(), CV_8UC3);
    expect_quadrant(decoded(as_tiff(samples, {.profile = profile})), 0, red, 3);
    samples.convertTo(samples, CV_16U, 257);
    expect_quadrant(decoded(as_tiff(samples, {.profile = profile})), 0, red, 3);
  }
}

TEST_F(ColourProfiles, SixteenBitsAgreeWithEight) {
  cv::Mat noise(32, 32, CV_8UC3);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  const TiffForm form{.profile = adobe_rgb_profile()};
  const Image shallow = decoded(as_tiff(noise, form));
  noise.convertTo(noise, CV_16U, 257);
  EXPECT_EQ(find_mismatch(convert(decoded(as_tiff(noise, form)), Format::rgba8), shallow,
                          {.difference = 1}),
            std::nullopt);
}

TEST_F(ColourProfiles, AlphaIsLeftAlone) {
  const cv::Mat samples(4, 4, CV_8UC4, {200, 60, 40, 77});
  const Image image = decoded(
      as_tiff(samples, {.extra_sample = EXTRASAMPLE_UNASSALPHA, .profile = display_p3_profile()}));
  expect_quadrant(image, 0, red_of_display_p3, 3);
  EXPECT_EQ(quadrant_of(image, 0)[3], 77);
}

TEST_F(ColourProfiles, AProfileForSrgbChangesNoValue) {
  cv::Mat noise(32, 32, CV_16UC3);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 65536);
  const std::string srgb = bytes_of_profile(cmsCreate_sRGBProfile());
  EXPECT_TRUE(
      are_identical(decoded(as_tiff(noise, {.profile = srgb})), decoded(as_tiff(noise, {}))));
}

TEST_F(ColourProfiles, ASavedFileLooksTheSameAndCarriesNoProfile) {
  const LoadedImage loaded =
      decode_image_with_info(encode_photo(".jpg", adobe_rgb_profile(), camera_exif(1, "R03")), "a");
  save_image(folder / "b.jpg", loaded.image, {.exif = loaded.info.exif});
  EXPECT_THAT(read_file(folder / "b.jpg"), testing::Not(HasSubstr("ICC_PROFILE")));
  expect_quadrant(load_image(folder / "b.jpg"), 0, red_of_adobe_rgb, 3);
}

TEST_F(ColourProfiles, APhonesOtherSegmentsAreNoPartOfTheProfile) {
  const std::string pictures = std::string("MPF\0", 4) + std::string(80, 'x');
  expect_quadrant(
      decoded(with_jpeg_segment(encode_photo(".jpg", display_p3_profile()), '\xe2', pictures)), 0,
      red_of_display_p3, 3);
  expect_quadrants(decoded(with_jpeg_segment(encode_photo(".jpg", ""), '\xe2', pictures)),
                   photo_colours(), 2);
}

TEST_F(ColourProfiles, ACameraMayNameAdobeRgbOnlyInItsExifData) {
  expect_quadrant(decoded(encode_photo(".jpg", "", camera_exif(1, "R03"))), 0, red_of_adobe_rgb, 3);
  expect_quadrants(decoded(encode_photo(".jpg", "", camera_exif(1))), photo_colours(), 2);
}

TEST_F(ColourProfiles, GreyFollowsItsCurve) {
  const TiffForm form{.photometric = PHOTOMETRIC_MINISBLACK, .profile = linear_grey_profile()};
  cv::Mat levels = quadrant_matrix({{{1}, {32}, {128}, {255}}}, CV_8UC1);
  const Quadrants in_srgb{{{13, 13, 13}, {99, 99, 99}, {188, 188, 188}, {255, 255, 255}}};
  expect_quadrants(decoded(as_tiff(levels, form)), in_srgb, 1);
  levels.convertTo(levels, CV_16U, 257);
  expect_quadrants(decoded(as_tiff(levels, form)), in_srgb, 1);
}

TEST_F(ColourProfiles, CmykFollowsItsProfile) {
  const cv::Mat inks =
      quadrant_matrix({{{128, 0, 0, 0}, {0, 255, 0, 0}, {0, 0, 0, 128}, {}}}, CV_8UC4);
  const Quadrants printed{{{118, 118, 118}, {255, 255, 255}, {255, 255, 255}, {255, 255, 255}}};
  std::string profile = odd_press_profile();
  expect_quadrants(
      decoded(as_tiff(inks, {.photometric = PHOTOMETRIC_SEPARATED, .profile = profile})), printed,
      3);
  expect_quadrants(decoded(as_tiff(inks, {.photometric = PHOTOMETRIC_SEPARATED})),
                   {{{127, 255, 255}, {255, 0, 255}, {127, 127, 127}, {255, 255, 255}}}, 1);

  const std::unique_ptr<void, decltype(&tj3Destroy)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(encoder.get(), TJPARAM_QUALITY, 100);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_444);
  tj3SetICCProfile(encoder.get(), reinterpret_cast<uint8_t*>(profile.data()), profile.size());
  const cv::Mat inverted = ~inks;
  uint8_t* jpeg = nullptr;
  size_t size = 0;
  ASSERT_EQ(
      tj3Compress8(encoder.get(), inverted.data, inks.cols, 0, inks.rows, TJPF_CMYK, &jpeg, &size),
      0);
  const std::unique_ptr<uint8_t, decltype(&tj3Free)> owner(jpeg, tj3Free);
  expect_quadrants(decoded({jpeg, jpeg + size}), printed, 3);
}

TEST_F(ColourProfiles, PngChunksCountInTheStandardsOrder) {
  const std::string linear = photo_with_chunk("gAMA", big_endian({100000}));
  expect_quadrant(decoded(linear), 0, {229, 133, 110}, 2);
  expect_quadrants(decoded(with_png_chunk(linear, "sRGB", {'\0'})), photo_colours(), 0);
  expect_quadrants(decoded(photo_with_chunk("gAMA", big_endian({45455}))), photo_colours(), 0);

  const std::string adobe_primaries =
      big_endian({31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000});
  expect_quadrant(decoded(with_png_chunk(photo_with_chunk("cHRM", adobe_primaries), "gAMA",
                                         big_endian({45471}))),
                  0, red_of_adobe_rgb, 3);
  expect_quadrant(
      decoded(with_png_chunk(encode_photo(".png", adobe_rgb_profile()), "cICP", {12, 13, 0, 1})), 0,
      red_of_display_p3, 3);
  expect_quadrant(decoded(photo_with_chunk("cICP", {1, 13, 0, 0})), 0, {214, 51, 28}, 1);
}

TEST_F(ColourProfiles, HdrEncodingsBecomeLightWithDiffuseWhiteAtOne) {
  // BT.2408 puts diffuse white at 58% in PQ and 75% in HLG. Their peaks are 10000 and 1000 nits.
  for (const auto& [transfer, white, peak] :
       {std::tuple('\x10', 0.5807, 10000), {'\x12', 0.75, 1000}}) {
    std::vector<uint8_t> png;
    cv::imencode(".png", quadrant_matrix({{{white * 65535}, {65535}, {}, {}}}, CV_16UC1), png);
    const Image image =
        decoded(with_png_chunk({png.begin(), png.end()}, "cICP", {9, transfer, 0, 1}));
    ASSERT_EQ(image.format(), Format::rgba32f);
    EXPECT_NEAR(image.view<float4>().at(0, 0).x, 1, 0.01);
    EXPECT_NEAR(image.view<float4>().at(63, 0).z, peak / 203.0, 0.05);
  }
}

TEST_F(ColourProfiles, ADamagedProfileCostsOnlyAWarning) {
  const std::string whole = display_p3_profile();
  for (const std::string& profile :
       {whole.substr(0, 200), std::string(300, 'x'), linear_grey_profile(), odd_press_profile()}) {
    for (const char* extension : {".jpg", ".webp"})
      expect_warning_and_picture(encode_photo(extension, profile));
    expect_warning_and_picture(
        as_tiff(quadrant_matrix(photo_colours(), CV_8UC3), {.profile = profile}));
  }
  const std::string first_of_two = std::string("ICC_PROFILE\0\1\2", 14) + whole.substr(0, 200);
  expect_warning_and_picture(with_jpeg_segment(encode_photo(".jpg", ""), '\xe2', first_of_two));
  expect_warning_and_picture(photo_with_chunk("iCCP", std::string("name\0\0", 6) + whole));
  expect_warning_and_picture(photo_with_chunk("cICP", {99, 13, 0, 1}));
  expect_warning_and_picture(photo_with_chunk("cHRM", std::string(32, '\0')));
}

}  // namespace
}  // namespace warplens::test
