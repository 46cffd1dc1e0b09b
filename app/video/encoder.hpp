#pragma once

#include "io/partial_file.hpp"
#include "video/ffmpeg.hpp"
#include "video/yuv.hpp"

namespace warplens {

/// Whether a video can be saved under this name.
bool is_video_output_name(const std::filesystem::path& path);
/// Throws UsageError unless it can.
void expect_video_output_name(const std::filesystem::path& path);

struct EncodeOptions {
  std::optional<int> quality = {};  ///< From 1 to 100.
  bool strip = false;               ///< Leave out metadata, such as time and place.
  bool is_transposed = false;       ///< Then so is the shape of a pixel.
};

/// Saves frames that were made from a file's, with that file's sound, timing and colour range.
/// Nothing has the result's name until `finish` has succeeded.
class VideoEncoder {
 public:
  VideoEncoder(const std::filesystem::path& output, Video source, const EncodeOptions& options);

  /// On the host, in Format::rgba8. All must have the same size.
  void write(const Frame& frame, const CancelToken& cancel);
  void finish(const CancelToken& cancel);
  /// What the format could not keep.
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

 private:
  CommandWords encoder_words();
  CommandWords words_for_sound();
  CommandWords words_for_extras();
  /// A frame waits for the next, whose time says how long it lasts.
  void send_waiting_frame(std::chrono::nanoseconds end, const CancelToken& cancel);
  [[noreturn]] void fail(ExitStatus status) const;

  std::filesystem::path output_;
  Video source_;
  EncodeOptions options_;
  PartialFile partial_;
  YuvLayout layout_;
  Buffer waiting_planes_;
  std::chrono::nanoseconds waiting_time_{};
  std::vector<std::string> losses_;
  std::unique_ptr<Ffmpeg> ffmpeg_;  ///< It starts with the first frame, whose size it needs.
};

}  // namespace warplens
