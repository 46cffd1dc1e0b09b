// What ffprobe says of a file or a camera.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "video/ffmpeg.hpp"
#include "video/truncation.hpp"
#include "video/yuv.hpp"

namespace warplens {
namespace {

using ProbeJson = nlohmann::json;

/// Empty where ffprobe does not know.
std::string text_in(const ProbeJson& object, const char* key) {
  const std::string text = object.value(key, "");
  return text == "unknown" || text == "reserved" || text == "N/A" ? "" : text;
}

ProbeJson tags_of(const ProbeJson& object) { return object.value("tags", ProbeJson::object()); }

/// Reads "30000/1001", "16:9", "2.5" or "00:01:02.5", as the numbers between the signs.
std::vector<double> numbers_in(const ProbeJson& object, const char* key) {
  std::istringstream text(text_in(object, key));
  std::vector<double> numbers;
  for (double number = 0; text >> number; text.ignore()) numbers.push_back(number);
  return numbers;
}

double seconds_in(const ProbeJson& object, const char* key) {
  double seconds = 0;
  for (const double part : numbers_in(object, key)) seconds = 60 * seconds + part;
  return seconds;
}

double frame_rate_of(const ProbeJson& stream) {
  for (const char* key : {"avg_frame_rate", "r_frame_rate"}) {
    const std::vector<double> ratio = numbers_in(stream, key);
    if (ratio.size() == 2 && ratio[0] > 0 && ratio[1] > 0) return ratio[0] / ratio[1];
  }
  return 25;  // FFmpeg assumes this too.
}

/// FFmpeg crops and turns the frames as the file asks.
void take_shape(const ProbeJson& stream, Video& video) {
  Size size{stream.value("width", 0), stream.value("height", 0)};
  std::vector<double> aspect = numbers_in(stream, "sample_aspect_ratio");
  bool is_on_its_side = false;
  for (const ProbeJson& extra : stream.value("side_data_list", ProbeJson::array())) {
    size.width -= extra.value("crop_left", 0) + extra.value("crop_right", 0);
    size.height -= extra.value("crop_top", 0) + extra.value("crop_bottom", 0);
    is_on_its_side |= std::abs(extra.value("rotation", 0)) % 180 == 90;
  }
  if (size.width <= 0 || size.height <= 0) throw Error("the size of its frames cannot be read");
  expect_within_limits(size);
  if (is_on_its_side) std::ranges::reverse(aspect);
  video.size = is_on_its_side ? Size{size.height, size.width} : size;
  if (aspect.size() == 2 && aspect[0] > 0 && aspect[1] > 0)
    video.encoding.pixel_aspect = Size{static_cast<int>(aspect[0]), static_cast<int>(aspect[1])};
}

void take_colours(const ProbeJson& stream, Video& video) {
  VideoEncoding& encoding = video.encoding;
  encoding.pixel_format = text_in(stream, "pix_fmt");
  encoding.is_full_range = text_in(stream, "color_range") == "pc";
  encoding.matrix = text_in(stream, "color_space");
  encoding.primaries = text_in(stream, "color_primaries");
  encoding.transfer = text_in(stream, "color_transfer");
  // Players guess so. FFmpeg would take every such file for one of standard definition.
  if (!is_known_matrix(encoding.matrix)) {
    const bool is_hd = stream.value("width", 0) >= 1280 || stream.value("height", 0) > 576;
    encoding.matrix = is_hd ? "bt709" : "smpte170m";
  }
  if (std::regex_search(encoding.pixel_format, std::regex("(9|10|12|14|16|32|48|64)[lb]e$")))
    video.warnings.emplace_back("its samples have more than 8 bits, and are filtered with 8");
  if (encoding.transfer == "smpte2084" || encoding.transfer == "arib-std-b67")
    video.warnings.emplace_back(
        "it is an HDR video; a saved result is one too, but the window shows it pale");
  const ProbeJson tags = tags_of(stream);
  const bool has_alpha_tag = tags.contains("alpha_mode") || tags.contains("ALPHA_MODE");
  if (encoding.pixel_format.starts_with("yuva") ||
      encoding.pixel_format.find("argb") != std::string::npos ||
      encoding.pixel_format.ends_with('a') || has_alpha_tag)
    video.warnings.emplace_back("its transparency is left out");
}

void take_container(const ProbeJson& format, const ProbeJson& stream, Video& video) {
  VideoEncoding& encoding = video.encoding;
  encoding.format = text_in(format, "format_name");
  encoding.is_cut_short = is_cut_short(video.path, encoding.format);
  encoding.ends_in_zeros = ends_in_zeros(video.path);
  encoding.has_apple_tags = tags_of(format).dump().find("com.apple.") != std::string::npos;
  const double origin = seconds_in(format, "start_time");
  const double whole_length = seconds_in(format, "duration");
  encoding.start_seconds = seconds_in(stream, "start_time") - origin;
  if (const double length = seconds_in(stream, "duration"); length > 0) {
    encoding.end_seconds = encoding.start_seconds + length;
  } else if (const double end = seconds_in(tags_of(stream), "DURATION");
             end > 0 && end <= whole_length) {
    encoding.end_seconds = end - origin;  // Matroska has it as a tag, which may be out of date.
  }
  video.seconds = encoding.end_seconds > 0 ? encoding.end_seconds : whole_length;
}

/// What is said of the picture's stream, besides its shape and its colours.
void take_descriptions(const ProbeJson& stream, Video& video) {
  for (const char* name : {"language", "title", "timecode"}) {
    if (const std::string text = text_in(tags_of(stream), name); !text.empty())
      video.encoding.picture_tags.push_back(std::format("{}={}", name, text));
  }
  for (const ProbeJson& extra : stream.value("side_data_list", ProbeJson::array())) {
    const std::string kind = text_in(extra, "side_data_type");
    if (kind != "Display Matrix" && kind != "Frame Cropping" && kind != "CPB properties")
      video.warnings.push_back(std::format("its data of the kind '{}' is left out", kind));
  }
}

/// A browser's recording states no length, so this goes through its packets.
double measure_length(const Video& video, const CancelToken& cancel) {
  CommandWords words = input_words(video);
  words.insert(words.begin(), {"-of", "default=nk=1:nw=1", "-show_entries", "packet=pts_time",
                               "-select_streams", std::to_string(video.encoding.stream)});
  std::istringstream text(Ffmpeg("ffprobe", words).read_all(cancel));
  const std::vector<double> times(std::istream_iterator<double>(text), {});
  if (times.empty()) return 0;
  const auto [first, last] = std::ranges::minmax(times);
  return video.encoding.start_seconds + last - first + 1 / video.frames_per_second;
}

void take_streams(const ProbeJson& probed, Video& video) {
  const ProbeJson* picture = nullptr;
  for (const ProbeJson& stream : probed.at("streams")) {
    const std::string kind = text_in(stream, "codec_type");
    if (kind == "audio")
      video.encoding.sound_tracks.push_back(
          {text_in(stream, "codec_name"), stream.value("channels", 0)});
    if (kind == "attachment") video.encoding.has_attachments = true;
    if (kind == "subtitle") video.encoding.has_subtitles = true;
    const bool is_cover = stream.at("disposition").value("attached_pic", 0) != 0;
    video.encoding.has_cover |= is_cover;
    if (kind != "video" || is_cover) continue;
    if (picture == nullptr) {
      picture = &stream;
    } else {
      video.warnings.push_back(std::format("its further video stream, number {}, is left out",
                                           stream.value("index", 0)));
    }
  }
  if (picture == nullptr) throw Error("it holds no video");
  video.encoding.stream = picture->value("index", 0);
  video.encoding.time_base = text_in(*picture, "time_base");
  video.frames_per_second = frame_rate_of(*picture);
  const std::string field_order = text_in(*picture, "field_order");
  video.encoding.is_interlaced = !field_order.empty() && field_order != "progressive";
  if (video.encoding.is_interlaced)
    video.warnings.emplace_back(
        "it is interlaced, so each pair of fields is made into one whole frame");
  take_shape(*picture, video);
  take_colours(*picture, video);
  take_descriptions(*picture, video);
  if (video.kind == Video::Kind::file) take_container(probed.at("format"), *picture, video);
}

void expect_readable(const Video& video) {
  const bool is_camera = video.kind == Video::Kind::camera;
  if (access(video.path.c_str(), R_OK) != 0) {
    if (is_camera && errno == ENOENT) throw Error("no camera is connected there");
    if (is_camera && errno == EACCES) throw Error("you may not use it; join the group named video");
    throw Error(std::generic_category().message(errno));
  }
  if (!is_camera && !is_regular_file(video.path)) throw Error("a video must be an ordinary file");
}

}  // namespace

Video open_video(const std::filesystem::path& path, const CancelToken& cancel) {
  const bool is_camera = is_camera_name(path);
  Video video{
      .kind = is_camera ? Video::Kind::camera : Video::Kind::file, .path = path, .size = {}};
  try {
    expect_readable(video);
    CommandWords words = input_words(video);
    words.insert(words.begin(), {"-of", "json", "-show_format", "-show_streams"});
    Ffmpeg probe("ffprobe", words, std::chrono::seconds(is_camera ? 10 : 60));
    const std::string answer = probe.read_all(cancel);
    if (const ExitStatus status = probe.finish(cancel); !status.succeeded()) {
      throw Error(std::format(
          "{} ({})",
          is_camera ? "it is in use, or is no camera" : "it is truncated, damaged or no video",
          probe.complaints().empty() ? "ffprobe " + status.describe() : probe.complaints()[0]));
    }
    take_streams(ProbeJson::parse(answer), video);
    if (!is_camera && video.seconds == 0) video.seconds = measure_length(video, cancel);
    return video;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    throw Error(std::format("cannot {} {}: {}", is_camera ? "open the camera" : "read",
                            path.string(), error.what()));
  }
}

}  // namespace warplens
