// A moving input: a file, a camera, or the sample that the program draws.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/image.hpp"
#include "engine/cancel_token.hpp"

namespace warplens {

inline constexpr std::array<std::string_view, 15> video_extensions{
    ".mp4", ".m4v", ".mov",  ".mkv", ".webm", ".avi", ".mpg", ".mpeg",
    ".ts",  ".mts", ".m2ts", ".wmv", ".ogv",  ".3gp", ".flv"};

bool has_video_extension(const std::filesystem::path& path);
/// Such as /dev/video0, or a link to one.
bool is_camera_name(const std::filesystem::path& path);

struct SoundTrack {
  std::string codec;
  int channels = 0;
};

/// What a result must keep of a file. The names are FFmpeg's, and empty where the file has none.
struct VideoEncoding {
  int stream = 0;
  std::string format;
  bool is_cut_short = false;
  bool ends_in_zeros = false;
  bool is_interlaced = false;
  std::string time_base;
  std::string pixel_format;
  std::optional<Size> pixel_aspect;  ///< When upright.
  bool is_full_range = false;
  std::string matrix = "bt709";
  std::string primaries;
  std::string transfer;
  std::vector<std::string> picture_tags;  ///< Each as NAME=TEXT.
  std::vector<SoundTrack> sound_tracks;
  bool has_attachments = false;
  bool has_subtitles = false;
  bool has_cover = false;
  bool has_apple_tags = false;
  double start_seconds = 0;  ///< Of the first frame.
  /// The end of the last frame. Zero if the file gives only that of its longest stream.
  double end_seconds = 0;
};

struct Video {
  enum class Kind : uint8_t { file, camera, sample };

  Kind kind = Kind::file;
  std::filesystem::path path;
  Size size;                     ///< Upright.
  double frames_per_second = 0;  ///< On average.
  double seconds = 0;            ///< Zero if it is not known.
  VideoEncoding encoding = {};
  /// What of it is lost on the way to a filter.
  std::vector<std::string> warnings = {};
};

/// Of a file or a camera. Throws an Error that names it and the cause.
Video open_video(const std::filesystem::path& path, const CancelToken& cancel = {});

struct Frame {
  Image picture;  ///< Upright, in Format::rgba8.
  double seconds = 0;
};

class FrameReader {
 public:
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  /// Empty at the end. Throws an Error if the end comes too soon.
  virtual std::optional<Frame> next(const CancelToken& cancel) = 0;

 protected:
  FrameReader() = default;
};

struct ReadOptions {
  double from_seconds = 0;
  std::optional<Size> size = {};
  bool refuses_damage = false;  ///< Otherwise a damaged frame is read as well as it can be.
};

std::unique_ptr<FrameReader> read_frames(const Video& video, const ReadOptions& options);

/// The first frame at or after this time, or else the last.
Frame frame_at(const Video& video, double seconds);

}  // namespace warplens
