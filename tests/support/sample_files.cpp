#include "support/sample_files.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <tiffio.h>

#include <memory>
#include <opencv2/imgcodecs.hpp>

#include "support/quadrants.hpp"

namespace warplens::test {
namespace {

std::string rgb_profile(const cmsCIExyYTRIPLE& primaries, cmsToneCurve* curve) {
  const cmsCIExyY daylight{0.3127, 0.3290, 1};
  const std::array curves{curve, curve, curve};
  std::string bytes = bytes_of_profile(cmsCreateRGBProfile(&daylight, &primaries, curves.data()));
  cmsFreeToneCurve(curve);
  return bytes;
}

uint32_t png_checksum(std::string_view bytes) {
  uint32_t sum = UINT32_MAX;
  for (const unsigned char byte : bytes) {
    sum ^= byte;
    for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1U) ^ ((sum & 1U) * 0xedb88320U);
  }
  return ~sum;
}

/// Each entry is a tag, a type, a count and four bytes.
std::string exif_directory(const std::vector<std::array<uint32_t, 4>>& entries, uint32_t next = 0) {
  std::string bytes{'\0', static_cast<char>(entries.size())};
  for (const auto& [tag, type, count, value] : entries)
    bytes += big_endian({tag << 16U | type, count, value});
  return bytes + big_endian({next});
}

void write_tiff_plane(TIFF* tiff, const cv::Mat& samples, int plane, bool tiled) {
  constexpr int side = 16;
  for (int y = 0; y < samples.rows; y += tiled ? side : 1) {
    if (!tiled) TIFFWriteScanline(tiff, samples.row(y).clone().data, y, plane);
    for (int x = 0; tiled && x < samples.cols; x += side)
      TIFFWriteTile(tiff, samples(cv::Rect(x, y, side, side)).clone().data, x, y, 0, plane);
  }
}

Imath::Box2i exr_box(const cv::Rect& area) {
  return {{area.x, area.y}, {area.br().x - 1, area.br().y - 1}};
}

}  // namespace

std::string bytes_of_profile(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  return bytes;
}

std::string display_p3_profile() {
  constexpr std::array curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return rgb_profile({{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}},
                     cmsBuildParametricToneCurve(nullptr, 4, curve.data()));
}

std::string adobe_rgb_profile() {
  return rgb_profile({{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}},
                     cmsBuildGamma(nullptr, 563 / 256.0));
}

std::string encode_photo(const std::string& extension, const std::string& profile,
                         const std::string& exif) {
  std::vector<int> kinds;
  std::vector<std::vector<uint8_t>> blocks;
  for (const auto& [kind, block] :
       {std::pair(cv::IMAGE_METADATA_ICCP, profile), {cv::IMAGE_METADATA_EXIF, exif}}) {
    if (block.empty()) continue;
    kinds.push_back(kind);
    blocks.emplace_back(block.begin(), block.end());
  }
  std::vector<uint8_t> bytes;
  cv::imencodeWithMetadata(extension, photo_for_opencv(), kinds, blocks, bytes);
  return {bytes.begin(), bytes.end()};
}

std::string camera_exif(int orientation, const char* interoperability) {
  constexpr uint32_t text = 2;
  constexpr uint32_t half = 3;
  constexpr uint32_t word = 4;
  uint32_t index = 0;
  for (int i = 0; i < 4; ++i) index = index << 8U | static_cast<uint8_t>(interoperability[i]);
  // Each part lies at a multiple of 100.
  const std::vector<std::string> parts{
      std::string("MM\0*", 4) + big_endian({8}) +
          exif_directory({{0x010f, text, 8, 500},
                          {0x0112, half, 1, static_cast<uint32_t>(orientation) << 16U},
                          {0x8769, word, 1, 100},
                          {0x8825, word, 1, 200}},
                         400),
      exif_directory({{0xa001, half, 1, 0xffffU << 16U},  // An uncalibrated colour space.
                      {0xa002, word, 1, 64},
                      {0xa003, word, 1, 48},
                      {0xa005, word, 1, 300}}),
      exif_directory({{0x0001, text, 2, uint32_t{'N'} << 24U}}),
      exif_directory({{0x0001, text, 4, index}}),
      exif_directory({{0x0201, word, 1, 600}, {0x0202, word, 1, 15}}),
      "Pinhole",
      "\xff\xd8old picture\xff\xd9"};
  std::string block;
  for (const std::string& part : parts) block += part + std::string(100 - part.size(), '\0');
  return block;
}

std::string big_endian(const std::vector<uint32_t>& numbers) {
  std::string bytes;
  for (const uint32_t number : numbers) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

std::string with_png_chunk(std::string png, const std::string& name, const std::string& data) {
  constexpr size_t end_of_header = 33;
  return png.insert(end_of_header, big_endian({static_cast<uint32_t>(data.size())}) + name + data +
                                       big_endian({png_checksum(name + data)}));
}

std::string with_jpeg_segment(std::string jpeg, char marker, const std::string& data) {
  const std::string length = big_endian({static_cast<uint32_t>(data.size() + 2)}).substr(2);
  return jpeg.insert(2, std::string{'\xff', marker} + length + data);
}

void write_tiff_file(const std::string& path, const cv::Mat& samples, const TiffForm& form) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
  const auto set = [&](uint32_t tag, auto... values) { TIFFSetField(tiff.get(), tag, values...); };
  set(TIFFTAG_IMAGEWIDTH, samples.cols);
  set(TIFFTAG_IMAGELENGTH, samples.rows);
  set(TIFFTAG_SAMPLESPERPIXEL, samples.channels());
  set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * samples.elemSize1()));
  set(TIFFTAG_SAMPLEFORMAT, samples.depth() >= CV_32F ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, form.photometric);
  set(TIFFTAG_ORIENTATION, form.orientation);
  set(TIFFTAG_PLANARCONFIG, form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  set(form.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, form.tiled ? 16 : 7);
  if (form.tiled) set(TIFFTAG_TILEWIDTH, 16);
  if (form.extra_sample) set(TIFFTAG_EXTRASAMPLES, 1, &*form.extra_sample);
  if (!form.artist.empty()) set(TIFFTAG_ARTIST, form.artist.c_str());
  if (!form.profile.empty())
    set(TIFFTAG_ICCPROFILE, static_cast<uint32_t>(form.profile.size()), form.profile.data());
  if (form.photometric == PHOTOMETRIC_PALETTE) {
    // The first four entries are `photo_colours`.
    cv::Mat_<uint16_t> palette(3, 256, uint16_t{0});
    for (int i = 0; i < 12; ++i)
      palette(i % 3, i / 3) = static_cast<uint16_t>(257 * photo_colours().at(i / 3)[i % 3]);
    set(TIFFTAG_COLORMAP, palette[0], palette[1], palette[2]);
  }
  std::vector planes{samples};
  if (form.planar) cv::split(samples, planes);
  for (int i = 0; i < std::ssize(planes); ++i)
    write_tiff_plane(tiff.get(), planes[i], i, form.tiled);
}

void write_exr_file(const std::string& path, const std::vector<ExrPart>& parts) {
  std::vector<Imf::Header> headers;
  std::vector<Imf::FrameBuffer> buffers;
  for (const ExrPart& part : parts) {
    const cv::Rect data(part.corner, part.layers[0].second.size());
    Imf::Header& header = headers.emplace_back(exr_box(part.display.value_or(data)), exr_box(data));
    header.setType(Imf::SCANLINEIMAGE);
    if (!part.name.empty()) header.setName(part.name);
    if (part.has_bt2020_primaries) {
      Imf::addChromaticities(
          header, {{0.708F, 0.292F}, {0.170F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.3290F}});
    }
    Imf::FrameBuffer& buffer = buffers.emplace_back();
    for (const auto& [names, values] : part.layers) {
      for (size_t i = 0; i < names.size(); ++i) {
        header.channels().insert(names[i], Imf::Channel(Imf::FLOAT));
        buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, values.ptr<float>() + i, exr_box(data),
                                                 values.elemSize()));
      }
    }
  }
  Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
  for (int i = 0; i < file.parts(); ++i) {
    Imf::OutputPart part(file, i);
    part.setFrameBuffer(buffers[i]);
    part.writePixels(parts[i].layers[0].second.rows);
  }
}

}  // namespace warplens::test
