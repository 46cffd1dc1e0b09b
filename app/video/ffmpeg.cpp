#include "video/ffmpeg.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <format>
#include <regex>

namespace warplens {
namespace {

Command ffmpeg_command(const std::string& program, const CommandWords& words) {
  const char* chosen = std::getenv("WARPLENS_FFMPEG_FOLDER");
  const std::filesystem::path folder =
      chosen != nullptr
          ? chosen
          : std::filesystem::read_symlink("/proc/self/exe").parent_path() / WARPLENS_FFMPEG_FOLDER;
  CommandWords all{program, "-loglevel", "repeat+error"};
  all.insert(all.end(), words.begin(), words.end());
  // In a group of its own, it does not hear the terminal's Ctrl-C and finish a short file.
  return {folder / program, all, {"AV_LOG_FORCE_NOCOLOR=1"}, true};
}

}  // namespace

std::string file_word(const std::filesystem::path& path) {
  return "file:" + absolute(path).string();
}

CommandWords input_words(const Video& video) {
  if (video.kind == Video::Kind::camera) return {"-f", "v4l2", "-i", absolute(video.path)};
  return {"-protocol_whitelist",
          "file",
          "-format_whitelist",
          "mov,matroska,avi,mpeg,mpegvideo,mpegts,asf,ogg,flv",
          "-i",
          file_word(video.path)};
}

CommandWords words_to_read_all(const Video& video, int input) {
  if (video.encoding.sound_tracks.empty()) return {};
  return {"-map", std::format("{}:{}", input, video.encoding.stream),
          "-map", std::format("{}:a", input),
          "-c",   "copy",
          "-f",   "null",
          "-"};
}

Ffmpeg::Ffmpeg(const std::string& program, const CommandWords& words,
               std::optional<Clock::duration> timeout)
    : process_(ffmpeg_command(program, words),
               {input_.reading.number(), output_.writing.number(), errors_.writing.number()}),
      timeout_(timeout) {
  output_.writing = Descriptor();
  errors_.writing = Descriptor();
  fcntl(input_.writing.number(), F_SETFL, O_NONBLOCK);
}

bool Ffmpeg::wait_for(int descriptor, short events, const CancelToken& cancel) {
  constexpr int milliseconds = 20;
  const Clock::time_point start = Clock::now();
  std::array<pollfd, 2> watched{{{descriptor, events, 0}, {errors_.reading.number(), POLLIN, 0}}};
  do {
    cancel.throw_if_cancelled();
    if (timeout_ && Clock::now() - start > *timeout_) throw Error("it has stopped answering");
  } while (poll(watched.data(), watched.size(), milliseconds) <= 0);
  if (watched[1].revents != 0) take_messages();
  return watched[0].revents != 0;
}

void Ffmpeg::take_messages() {
  constexpr size_t most_complaints = 8;
  std::array<char, 4096> text{};
  const ssize_t count =
      TEMP_FAILURE_RETRY(::read(errors_.reading.number(), text.data(), text.size()));
  if (count <= 0) {
    errors_.reading = Descriptor();
    return;
  }
  unfinished_line_.append(text.data(), count);
  for (size_t end = 0; (end = unfinished_line_.find('\n')) != std::string::npos;) {
    const std::string line = unfinished_line_.substr(0, end);
    unfinished_line_.erase(0, end + 1);
    if (const size_t mark = line.find(note_mark); mark != std::string::npos) {
      notes_.push_back(line.substr(mark + note_mark.size()));
      // Another thread writes the notes, and one may land between a complaint and its sender.
      unfinished_line_.insert(0, line, 0, mark);
    } else {
      static const std::regex sender(R"(^(\[[^\]]* @ 0x[0-9a-f]+\] *)+)");
      // Matroska's reader skips what it cannot read, and then reports success.
      has_skipped_data_ |= line.find("matroska,webm @") != std::string::npos ||
                           line.find("partial file") != std::string::npos;
      if (complaints_.size() < most_complaints)
        complaints_.push_back(std::regex_replace(line, sender, ""));
    }
  }
}

bool Ffmpeg::read(std::span<std::byte> bytes, const CancelToken& cancel) {
  const int pipe = output_.reading.number();
  while (!bytes.empty()) {
    if (!wait_for(pipe, POLLIN, cancel)) continue;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe, bytes.data(), bytes.size()));
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool Ffmpeg::write(std::span<const std::byte> bytes, const CancelToken& cancel) {
  const int pipe = input_.writing.number();
  while (!bytes.empty()) {
    if (has_ended()) return false;
    if (wait_for(pipe, POLLOUT, cancel))
      bytes = bytes.subspan(std::max<ssize_t>(::write(pipe, bytes.data(), bytes.size()), 0));
  }
  return true;
}

std::string Ffmpeg::read_all(const CancelToken& cancel) {
  std::string all;
  std::array<char, 4096> text{};
  for (;;) {
    if (!wait_for(output_.reading.number(), POLLIN, cancel)) continue;
    const ssize_t count =
        TEMP_FAILURE_RETRY(::read(output_.reading.number(), text.data(), text.size()));
    if (count <= 0) return all;
    all.append(text.data(), count);
  }
}

std::optional<std::string> Ffmpeg::next_note(const CancelToken& cancel) {
  while (notes_.empty() && !has_ended()) wait_for(-1, 0, cancel);
  if (notes_.empty()) return {};
  std::string note = std::move(notes_.front());
  notes_.pop_front();
  return note;
}

ExitStatus Ffmpeg::finish(const CancelToken& cancel) {
  input_.writing = Descriptor();
  while (!has_ended()) wait_for(-1, 0, cancel);
  return process_.wait();
}

}  // namespace warplens
