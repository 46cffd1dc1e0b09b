#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gui/state/notice.hpp"
#include "workshop/own_version.hpp"

namespace warplens::gui {

/// A CUDA file of the user's own. It is watched, and built whenever it changes, by whichever
/// editor. Only what is on the disk is built, and text that is not there yet is written before this
/// ends.
class OwnFile {
 public:
  OwnFile(std::filesystem::path path, Device device, std::function<void()> wake);
  OwnFile(const OwnFile&) = delete;
  OwnFile& operator=(const OwnFile&) = delete;
  ~OwnFile();

  /// Call every frame. Returns the version of a build that has just succeeded, or null.
  const Version* update(Device device, Notice& notice);
  /// Throws Error, and keeps the text.
  void save();

  /// What the editor holds.
  std::string text;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string name() const { return path_.filename(); }
  [[nodiscard]] bool has_been_read() const { return reads_ > 0; }
  /// How often `text` has been taken from the disk.
  [[nodiscard]] int reads() const { return reads_; }
  [[nodiscard]] bool is_edited() const { return text != saved_; }
  [[nodiscard]] bool is_building() const { return built_revision_ != revision_of(saved_); }
  /// Of the last build that ended.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

 private:
  /// From the watching thread to the window's.
  struct News {
    std::optional<std::string> text = {};
    std::optional<BuiltVersion> built = {};
    uint64_t built_revision = 0;
    double build_seconds = 0;
    std::string problem = {};
  };

  void watch(const std::stop_token& stop);
  void build(const std::string& source);
  void take_text(std::string on_disk, Notice& notice);
  /// Writes the editor's text under a name that is free, and returns that.
  [[nodiscard]] std::filesystem::path rescue() const;

  std::filesystem::path path_;
  std::function<void()> wake_;
  std::string saved_;
  int reads_ = 0;
  uint64_t built_revision_ = 0;
  double build_seconds_ = 0;
  std::vector<Diagnostic> diagnostics_;

  std::mutex mutex_;
  std::condition_variable_any saved_now_;
  bool must_look_ = false;
  Device device_;
  News news_;
  CancelToken cancel_;
  std::jthread watcher_;
};

}  // namespace warplens::gui
