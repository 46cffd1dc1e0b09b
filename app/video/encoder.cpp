#include "video/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/parameters.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "video/matroska.hpp"

namespace warplens {
namespace {

struct Container {
  std::string_view extension;
  const char* format;
  std::string_view sound;  ///< The codecs that it holds, between spaces.
  const char* own_sound;
  bool is_quicktime = true;
};

constexpr std::string_view mp4_sound = " aac mp3 mp2 ac3 eac3 alac opus flac ";
constexpr std::array containers{
    Container{".mp4", "mp4", mp4_sound, "aac"}, Container{".m4v", "mp4", mp4_sound, "aac"},
    Container{".mov", "mov", " aac mp3 mp2 ac3 eac3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be ",
              "aac"},
    Container{".mkv", "matroska",
              " aac mp3 mp2 ac3 eac3 alac opus flac vorbis dts truehd pcm_u8 pcm_s16le pcm_s16be "
              "pcm_s24le pcm_s24be pcm_s32le pcm_f32le ",
              "flac", false},
    Container{".webm", "webm", " opus vorbis ", "libopus", false}};

const Container* container_of(const std::filesystem::path& path) {
  const auto* found =
      std::ranges::find(containers, lowercase_extension(path), &Container::extension);
  return found == containers.end() ? nullptr : found;
}

std::chrono::nanoseconds to_nanoseconds(double seconds) {
  return std::chrono::nanoseconds(std::llround(seconds * 1e9));
}

/// They change no sample, and only give the frames the source's labels.
std::string label_filters(const VideoEncoding& source, const YuvLayout& layout,
                          bool is_transposed) {
  std::string filters =
      std::format("setparams=colorspace={}:range={}", layout.matrix, layout.range());
  if (!source.primaries.empty()) filters += ":color_primaries=" + source.primaries;
  if (!source.transfer.empty()) filters += ":color_trc=" + source.transfer;
  if (std::optional<Size> pixel = source.pixel_aspect) {
    if (is_transposed) std::swap(pixel->width, pixel->height);
    filters += std::format(",setsar=max=65535:r={}/{}", pixel->width, pixel->height);
  }
  return filters;
}

CommandWords codec_words(const Container& container, int quality) {
  // The default quality gives 18 for H.264, at which its losses are hard to see.
  const long rate_factor = std::lround(51 - 0.35 * quality);
  if (container.extension == ".webm")
    return {"-c:v",      "libvpx-vp9", "-deadline", "realtime",
            "-cpu-used", "6",          "-row-mt",   "1",
            "-b:v",      "0",          "-crf",      std::to_string(rate_factor + 6)};
  // With frames out of order, an MP4 file of uneven frames would state a wrong length.
  return {"-c:v", "libx264", "-preset", "veryfast",
          "-bf",  "0",       "-crf",    std::to_string(rate_factor)};
}

}  // namespace

bool is_video_output_name(const std::filesystem::path& path) {
  return container_of(path) != nullptr;
}

void expect_video_output_name(const std::filesystem::path& path) {
  if (is_video_output_name(path)) return;
  std::vector<std::string> names;
  names.reserve(containers.size());
  for (const Container& each : containers) names.emplace_back(each.extension);
  throw UsageError(std::format("cannot save a video as {}; its name must end in {}", path.string(),
                               list_alternatives(names)));
}

VideoEncoder::VideoEncoder(const std::filesystem::path& output, Video source,
                           const EncodeOptions& options)
    : output_(output), source_(std::move(source)), options_(options), partial_(output) {
  expect_video_output_name(output);
}

CommandWords VideoEncoder::words_for_sound() {
  constexpr int most_channels = 8;
  const Container& container = *container_of(output_);
  CommandWords words;
  int kept = 0;
  for (size_t i = 0; i < source_.encoding.sound_tracks.size(); ++i) {
    const auto& [codec, channels] = source_.encoding.sound_tracks[i];
    if (codec.empty()) {
      losses_.push_back(std::format(
          "sound track {} is of a kind that FFmpeg does not know, and was left out", i + 1));
      continue;
    }
    const std::string track = std::format(":a:{}", kept++);
    const bool fits = container.sound.find(' ' + codec + ' ') != std::string_view::npos;
    words.insert(words.end(), {"-map", std::format("1:a:{}", i), "-c" + track,
                               fits ? "copy" : container.own_sound});
    // A trimmed MP4 file hides the sound before its start, which Matroska cannot do. The last
    // packets of that prepare the decoder.
    if (fits && !container.is_quicktime)
      words.insert(words.end(), {"-bsf" + track, R"(noise=amount=0:drop=lt(pts*tb\,-0.1))"});
    if (fits) continue;
    // The encoders take only the usual layouts of loudspeakers, and Opus takes the fewest.
    std::string layouts = "7.1|6.1|5.1|5.0|quad|3.0|stereo|mono";
    if (container.extension != ".webm") layouts += "|7.0|6.0|4.1|4.0|3.1|2.1";
    words.insert(words.end(), {"-filter" + track, "aformat=channel_layouts=" + layouts});
    losses_.push_back(std::format("{} cannot hold {} sound, so that was encoded again{}",
                                  container.extension, codec,
                                  channels > most_channels ? ", with fewer channels" : ""));
  }
  return words;
}

CommandWords VideoEncoder::words_for_extras() {
  const Container& container = *container_of(output_);
  const Container* original = container_of(source_.path);
  CommandWords words;
  if (original != nullptr && std::string_view(original->format) == container.format) {
    words = {"-map", "1:s?", "-c:s", "copy", "-map", "1:t?", "-c:t", "copy"};
  } else {
    if (source_.encoding.has_subtitles)
      losses_.emplace_back("the subtitles were left out, since the format has changed");
    if (source_.encoding.has_attachments)
      losses_.emplace_back("the attached files were left out, since the format has changed");
  }
  if (!options_.strip) {
    for (const std::string& tag : source_.encoding.picture_tags)
      words.insert(words.end(), {"-metadata:s:v", tag});
  }
  if (source_.encoding.has_cover) losses_.emplace_back("the cover picture was left out");
  words.insert(words.end(),
               {"-map_metadata:g", options_.strip ? "-1" : "1:g", "-map_chapters", "1"});
  if (options_.strip) words.insert(words.end(), {"-map_metadata:s", "-1"});
  if (source_.encoding.has_apple_tags && !options_.strip && container.is_quicktime)
    words.insert(words.end(), {"-movflags", "use_metadata_tags"});
  return words;
}

CommandWords VideoEncoder::encoder_words() {
  const Container& container = *container_of(output_);
  // FFmpeg would move the first frame to zero, away from its sound.
  CommandWords words{"-itsoffset", std::format("{}us", waiting_time_.count() / 1000),
                     "-f",         "matroska",
                     "-i",         "pipe:0"};
  const CommandWords picture{"-map",
                             "0:v",
                             "-vf",
                             label_filters(source_.encoding, layout_, options_.is_transposed),
                             "-fps_mode",
                             "passthrough",
                             "-enc_time_base:v",
                             source_.encoding.time_base};
  const CommandWords output{"-f", container.format, "-y", file_word(partial_.path())};
  for (const CommandWords& part :
       {input_words(source_), picture,
        codec_words(container, options_.quality.value_or(default_jpeg_quality)), words_for_sound(),
        words_for_extras(), output, words_to_read_all(source_, 1)})
    words.insert(words.end(), part.begin(), part.end());
  return words;
}

void VideoEncoder::write(const Frame& frame, const CancelToken& cancel) {
  const Size size = frame.picture.size();
  if (ffmpeg_) {
    if (size != layout_.size)
      throw Error(std::format("cannot write {}: its frames differ in size", output_.string()));
    send_waiting_frame(to_nanoseconds(frame.seconds), cancel);
  } else {
    layout_ = {size, has_even_sides(size), source_.encoding.matrix, source_.encoding.is_full_range};
    waiting_time_ = to_nanoseconds(std::max(frame.seconds, 0.0));
    ffmpeg_ = std::make_unique<Ffmpeg>("ffmpeg", encoder_words());
    const std::string header =
        matroska_header(layout_, to_nanoseconds(1 / source_.frames_per_second));
    if (!ffmpeg_->write(std::as_bytes(std::span(header)), cancel)) fail(ffmpeg_->finish(cancel));
  }
  waiting_planes_ = yuv_of_picture(frame.picture, layout_);
}

void VideoEncoder::send_waiting_frame(std::chrono::nanoseconds end, const CancelToken& cancel) {
  end = std::max(end, waiting_time_ + std::chrono::nanoseconds(1));
  const std::string header =
      matroska_frame_header(waiting_time_, end - waiting_time_, waiting_planes_.bytes());
  if (!ffmpeg_->write(std::as_bytes(std::span(header)), cancel) ||
      !ffmpeg_->write({waiting_planes_.data(), waiting_planes_.bytes()}, cancel))
    fail(ffmpeg_->finish(cancel));
  waiting_time_ = end;
}

void VideoEncoder::finish(const CancelToken& cancel) {
  if (!ffmpeg_) throw Error(std::format("cannot read {}: it has no frames", source_.path.string()));
  const std::chrono::nanoseconds stated_end = to_nanoseconds(source_.encoding.end_seconds);
  const bool is_stated = stated_end > waiting_time_ + std::chrono::milliseconds(1);
  send_waiting_frame(
      is_stated ? stated_end : waiting_time_ + to_nanoseconds(1 / source_.frames_per_second),
      cancel);
  if (const ExitStatus status = ffmpeg_->finish(cancel); !status.succeeded()) fail(status);
  partial_.replace_target();
}

void VideoEncoder::fail(ExitStatus status) const {
  const CommandWords& complaints = ffmpeg_->complaints();
  throw Error(std::format("cannot write {}: {}", output_.string(),
                          complaints.empty() ? "FFmpeg " + status.describe() : complaints[0]));
}

}  // namespace warplens
