// FFmpeg runs as a child process, which keeps its hundred libraries out of our start-up time.
#pragma once

#include <deque>
#include <span>

#include "process/child_process.hpp"
#include "video/video.hpp"

namespace warplens {

using CommandWords = std::vector<std::string>;

/// Names an input so that FFmpeg takes it for no option or protocol, and follows no playlist in it.
CommandWords input_words(const Video& video);
/// A last output, which takes an input's picture and sound nowhere. FFmpeg mends a file's time
/// stamps by the streams that it reads, so the decoder and the encoder must read the same ones.
CommandWords words_to_read_all(const Video& video, int input);
std::string file_word(const std::filesystem::path& path);

/// Every wait ends in Cancelled as soon as its token says so.
class Ffmpeg {
 public:
  /// Lines of standard error that have this mark are notes for us. All others are complaints.
  static constexpr std::string_view note_mark = "warplens-note ";

  /// `program` is "ffmpeg" or "ffprobe". If it is silent for longer than `timeout`, a wait throws.
  Ffmpeg(const std::string& program, const CommandWords& words,
         std::optional<Clock::duration> timeout = {});

  /// Both return false if the process ends first.
  bool read(std::span<std::byte> bytes, const CancelToken& cancel);
  bool write(std::span<const std::byte> bytes, const CancelToken& cancel);
  std::string read_all(const CancelToken& cancel);
  std::optional<std::string> next_note(const CancelToken& cancel);

  /// Closes its input, and waits for its end.
  ExitStatus finish(const CancelToken& cancel);
  /// The first few, without the names of FFmpeg's parts.
  [[nodiscard]] const CommandWords& complaints() const { return complaints_; }
  [[nodiscard]] bool has_skipped_data() const { return has_skipped_data_; }

 private:
  /// Takes in standard error meanwhile. Returns whether `descriptor` is ready.
  bool wait_for(int descriptor, short events, const CancelToken& cancel);
  void take_messages();
  [[nodiscard]] bool has_ended() const { return errors_.reading.number() < 0; }

  Pipe input_ =
      open_pipe_for_pictures();  ///< We keep both ends, so that a write never raises SIGPIPE.
  Pipe output_ = open_pipe_for_pictures();
  Pipe errors_ = open_pipe();
  ChildProcess process_;
  std::optional<Clock::duration> timeout_;
  std::string unfinished_line_;
  std::deque<std::string> notes_;
  CommandWords complaints_;
  bool has_skipped_data_ = false;
};

}  // namespace warplens
