#include "gui/state/own_file.hpp"

#include <format>
#include <iostream>
#include <utility>

#include "engine/request.hpp"
#include "io/files.hpp"

namespace warplens::gui {
namespace {

constexpr std::chrono::milliseconds time_between_looks{100};
/// An editor may take the file away for a moment while it saves.
constexpr int looks_until_missed = 10;

}  // namespace

OwnFile::OwnFile(std::filesystem::path path, Device device, std::function<void()> wake)
    : path_(std::move(path)),
      wake_(std::move(wake)),
      device_(device),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

OwnFile::~OwnFile() {
  watcher_.request_stop();
  {
    const std::scoped_lock lock(mutex_);
    cancel_.cancel();
  }
  watcher_.join();
  if (!is_edited()) return;
  try {
    save();
  } catch (const std::exception& failure) {
    std::cerr << "warplens: " << failure.what() << '\n';
    try {
      std::cerr << "warplens: your text is in " << rescue().string() << '\n';
    } catch (const std::exception&) {
      std::cerr << "warplens: it could be saved nowhere, so here it is:\n" << text << '\n';
    }
  }
}

void OwnFile::save() {
  const std::scoped_lock lock(mutex_);
  std::error_code unreadable;
  if (exists(path_, unreadable) && read_file(path_) != saved_)
    throw Error(std::format("{} has just been changed by another program", path_.string()));
  write_file_atomically(path_, text);
  saved_ = text;
  news_.text.reset();
  if (is_building()) cancel_.cancel();
  must_look_ = true;
  saved_now_.notify_one();
}

std::filesystem::path OwnFile::rescue() const {
  const auto write_in = [&](const std::filesystem::path& folder) {
    for (int number = 1;; ++number) {
      const auto file = folder / std::format("{}-unsaved-{}.cu", path_.stem().string(), number);
      if (exists(file)) continue;
      write_file_atomically(file, text);
      return file;
    }
  };
  try {
    return write_in(path_.parent_path());
  } catch (const std::runtime_error&) {
    const std::filesystem::path folder = xdg_folder("XDG_STATE_HOME", ".local/state");
    create_directories(folder);
    return write_in(folder);
  }
}

void OwnFile::take_text(std::string on_disk, Notice& notice) {
  if (has_been_read() && on_disk == saved_) return;
  if (is_edited() && on_disk != text) {
    try {
      notice.warn(std::format("{} was changed by another program. What you had typed here is in {}",
                              name(), rescue().string()));
    } catch (const std::exception& error) {
      notice.fail(std::format("{} was changed by another program, and your text stays here: {}",
                              name(), error.what()));
      saved_ = std::move(on_disk);
      return;
    }
  }
  text = saved_ = std::move(on_disk);
  ++reads_;
}

const Version* OwnFile::update(Device device, Notice& notice) {
  std::unique_lock lock(mutex_);
  device_ = device;
  News news = std::exchange(news_, {});
  lock.unlock();
  if (!news.problem.empty()) notice.fail(news.problem);
  if (news.text) take_text(std::move(*news.text), notice);
  if (!news.built) return nullptr;
  built_revision_ = news.built_revision;
  build_seconds_ = news.build_seconds;
  diagnostics_ = news.built->diagnostics;
  return news.built->version ? &add_own_version(*news.built->version) : nullptr;
}

void OwnFile::watch(const std::stop_token& stop) {
  std::optional<std::string> built_text;
  int failed_looks = 0;
  // The file is read under the lock, so that what `save` has written is never taken for older text.
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    must_look_ = false;
    try {
      const std::string on_disk = read_text_file(path_);
      failed_looks = 0;
      if (on_disk != built_text) {
        news_.text = on_disk;
        cancel_ = {};
        wake_();
        built_text.reset();
        lock.unlock();
        build(on_disk);
        lock.lock();
        built_text = on_disk;
      }
    } catch (const Cancelled&) {
      lock.lock();
    } catch (const Error& error) {
      if (++failed_looks == looks_until_missed) {
        news_.problem = error.what();
        wake_();
      }
    }
    saved_now_.wait_for(lock, stop, time_between_looks, [this] { return must_look_; });
  }
}

void OwnFile::build(const std::string& source) {
  std::unique_lock lock(mutex_);
  const Device device = device_;
  const CancelToken cancel = cancel_;
  lock.unlock();
  const Clock::time_point start = Clock::now();
  BuiltVersion built = build_own_version(path_, source, device, cancel);
  lock.lock();
  news_.built = std::move(built);
  news_.built_revision = revision_of(source);
  news_.build_seconds = Seconds(Clock::now() - start).count();
  wake_();
}

}  // namespace warplens::gui
