#include "video/decoder.hpp"

#include <format>
#include <sstream>

#include "video/ffmpeg.hpp"
#include "video/yuv.hpp"

namespace warplens {
namespace {

/// For most files this is their own, so that FFmpeg converts nothing.
YuvLayout decoded_layout(const Video& video, const ReadOptions& options) {
  const Size size = options.size.value_or(video.size);
  const VideoEncoding& encoding = video.encoding;
  return {size, has_even_sides(size) && encoding.pixel_format.find("420") != std::string::npos,
          encoding.matrix, encoding.is_full_range};
}

/// The planes come on standard output, and each frame's time in a note. It counts from the start of
/// the file.
CommandWords decoder_words(const Video& video, const ReadOptions& options) {
  CommandWords words{"-nostdin"};
  if (options.refuses_damage) words.emplace_back("-xerror");
  std::string filters =
      video.encoding.is_interlaced ? "bwdif=mode=send_frame:deint=interlaced," : "";
  // A time that came from a frame must find that frame again, however it was rounded.
  if (const double from = options.from_seconds - 0.0006;
      from > 0 && video.kind == Video::Kind::file) {
    filters += std::format("trim=start={:.6f},", from);
    // An MPEG stream has no index, so a seek finds the next key frame, and not the one before.
    const double seek = from - (video.encoding.format.starts_with("mpeg") ? 12 : 0);
    const std::string time = std::format("{:.6f}", seek);
    if (seek > 0) words.insert(words.end(), {"-noaccurate_seek", "-ss", time, "-itsoffset", time});
  }
  const YuvLayout layout = decoded_layout(video, options);
  filters += std::format(
      "setparams=colorspace={0},scale={1}:{2}:out_color_matrix={0}:out_range={3},format={4}",
      layout.matrix, layout.size.width, layout.size.height, layout.range(), layout.pixel_format());
  const CommandWords frames{"-map",
                            std::format("0:{}", video.encoding.stream),
                            "-vf",
                            filters,
                            "-fps_mode",
                            "passthrough",
                            "-enc_time_base",
                            "demux"};
  const CommandWords notes{"-stats_enc_pre", "pipe:2", "-stats_enc_pre_fmt",
                           std::string(Ffmpeg::note_mark) + "{pts} {tb}"};
  const CommandWords output{"-threads", "1", "-f", "rawvideo", "pipe:1"};
  for (const CommandWords& part :
       {input_words(video), frames, notes, output, words_to_read_all(video, 0)})
    words.insert(words.end(), part.begin(), part.end());
  return words;
}

class VideoDecoder final : public FrameReader {
 public:
  VideoDecoder(const Video& video, const ReadOptions& options)
      : video_(video),
        last_seconds_(options.from_seconds),
        layout_(decoded_layout(video, options)),
        planes_(layout_.bytes(), Device::cpu()),
        ffmpeg_("ffmpeg", decoder_words(video, options),
                is_camera() ? std::optional(std::chrono::seconds(10)) : std::nullopt) {}

  std::optional<Frame> next(const CancelToken& cancel) override {
    try {
      const auto note = ffmpeg_.read({planes_.data(), planes_.bytes()}, cancel)
                            ? ffmpeg_.next_note(cancel)
                            : std::nullopt;
      if (!note) {
        expect_proper_end(ffmpeg_.finish(cancel));
        return {};
      }
      last_seconds_ = seconds_in_note(*note);
      return Frame{picture_of_yuv(planes_, layout_), last_seconds_};
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      throw Error(std::format("cannot read {}{}: {}", is_camera() ? "the camera " : "",
                              video_.path.string(), error.what()));
    }
  }

 private:
  [[nodiscard]] bool is_camera() const { return video_.kind == Video::Kind::camera; }

  static double seconds_in_note(const std::string& note) {
    std::istringstream text(note);
    double ticks = 0;
    double numerator = 0;
    double denominator = 0;
    (text >> ticks >> numerator).ignore() >> denominator;
    if (!text || denominator <= 0) throw Error("FFmpeg gave a frame no time: " + note);
    return ticks * numerator / denominator;
  }

  /// FFmpeg reports success for most files that are cut short.
  void expect_proper_end(ExitStatus status) const {
    const CommandWords& complaints = ffmpeg_.complaints();
    const std::string detail = complaints.empty() ? "" : std::format(" ({})", complaints[0]);
    if (is_camera()) throw Error("it was unplugged, or another program is using it" + detail);
    if (status.signal != 0) throw Error("FFmpeg " + status.describe());
    const bool ends_early = last_seconds_ + 3 / video_.frames_per_second < video_.seconds;
    if (video_.encoding.is_cut_short || (video_.encoding.ends_in_zeros && ends_early) ||
        ffmpeg_.has_skipped_data() || !status.succeeded())
      throw Error("the video is truncated or damaged" + detail);
  }

  Video video_;
  double last_seconds_;
  YuvLayout layout_;
  Buffer planes_;
  Ffmpeg ffmpeg_;
};

}  // namespace

std::unique_ptr<FrameReader> decode_frames(const Video& video, const ReadOptions& options) {
  if (options.refuses_damage && video.encoding.is_cut_short)
    throw Error(std::format("cannot read {}: the video is truncated", video.path.string()));
  return std::make_unique<VideoDecoder>(video, options);
}

}  // namespace warplens
