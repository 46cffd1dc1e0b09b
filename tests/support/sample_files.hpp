// Image files as other programs write them, made with the libraries of their formats.
#pragma once

#include <lcms2.h>

#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

namespace warplens::test {

std::string display_p3_profile();
std::string adobe_rgb_profile();
/// Closes the profile.
std::string bytes_of_profile(cmsHPROFILE profile);

/// `photo_colours`, through OpenCV. Empty metadata is left out.
std::string encode_photo(const std::string& extension, const std::string& profile,
                         const std::string& exif = {});

/// From a camera "Pinhole" in the northern hemisphere, with a thumbnail that holds "old picture".
std::string camera_exif(int orientation, const char* interoperability = "R98");

std::string big_endian(const std::vector<uint32_t>& numbers);
/// After the header.
std::string with_png_chunk(std::string png, const std::string& name, const std::string& data);
std::string with_jpeg_segment(std::string jpeg, char marker, const std::string& data);

struct TiffForm {
  int photometric = 2;  ///< RGB.
  int orientation = 1;
  bool tiled = false;
  bool planar = false;
  std::optional<uint16_t> extra_sample = {};
  std::string profile = {};
  std::string artist = {};
};
void write_tiff_file(const std::string& path, const cv::Mat& samples, const TiffForm& form);

struct ExrPart {
  std::string name;
  /// The names of the channels of each matrix of floats. All have the size of the data window.
  std::vector<std::pair<std::vector<std::string>, cv::Mat>> layers;
  cv::Point corner = {};
  std::optional<cv::Rect> display = {};
  bool has_bt2020_primaries = false;
};
void write_exr_file(const std::string& path, const std::vector<ExrPart>& parts);

}  // namespace warplens::test
