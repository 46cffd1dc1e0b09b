#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "engine/report.hpp"
#include "gui/state/recovery.hpp"
#include "gui/state/text_history.hpp"

namespace warplens::gui {

/// Writes text that cannot go into `file` under a free name beside it, or else in the user's state
/// folder. Returns that name, or throws.
std::filesystem::path save_beside(const std::filesystem::path& file, std::string_view text);

/// Text that an earlier window did not save.
struct RecoveredText {
  RecoveryCopy copy;
  UnsavedText unsaved;

  /// Whether the file still holds the text that was being edited. If not, saving this text in it
  /// would lose newer text.
  [[nodiscard]] bool fits_its_file() const;
  /// Writes it under another name, which it returns. Either way the notice says what happened.
  std::optional<std::filesystem::path> put_beside_its_file(Notice& notice) const;
};

std::list<RecoveredText> find_unsaved_text(Notice& notice);

/// A CUDA file of the user's own. It is watched, and built whenever it changes, by whichever
/// editor. Only what is on the disk is built, and text that is not there yet is written before this
/// ends.
class WatchedFile {
 public:
  struct Built {
    std::vector<Diagnostic> diagnostics;
    std::function<void()> take = {};  ///< `update` calls this, on the window's thread.
  };
  /// It is called on the watching thread, and may throw Cancelled or Error.
  using Builder =
      std::function<Built(const std::string& source, int capability, const CancelToken& cancel)>;

  /// Throws Error if it cannot be read. It is first built after `update`.
  WatchedFile(std::filesystem::path path, Builder builder, const std::function<void()>& wake,
              Notice& notice);
  WatchedFile(const WatchedFile&) = delete;
  WatchedFile& operator=(const WatchedFile&) = delete;
  ~WatchedFile();

  /// Call every frame, with the capability to build for.
  void update(int capability);
  /// Though its text is the same. A header that it includes may not be.
  void build_again();
  /// Throws Error, and keeps the text.
  void save();

  void replace_text(std::string other) {
    text = std::move(other);
    ++reads_;
  }
  /// Undoes changes to the text, or redoes them for a positive number.
  void move_in_history(int steps);

  /// From now on unsaved text is left in its recovery copy at the end, and not written to the file.
  void leave_unsaved() { saves_at_end_ = false; }
  /// Puts unsaved text back into the editor.
  void restore(RecoveryCopy copy, const UnsavedText& unsaved);

  /// What the editor holds.
  std::string text;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string name() const { return path_.filename(); }
  /// How often `text` has been replaced by something other than the editor.
  [[nodiscard]] int reads() const { return reads_; }
  [[nodiscard]] bool is_edited() const { return text != saved_; }
  [[nodiscard]] bool is_building() const {
    return built_ != Build{revision_of(saved_), capability_.value_or(0), attempt_};
  }
  /// Of the last build that ended.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

 private:
  /// All that a build depends on.
  struct Build {
    uint64_t revision = 0;
    int capability = 0;
    int attempt = 0;

    bool operator==(const Build&) const = default;
  };

  /// From the watching thread to the window's.
  struct Changes {
    std::optional<std::string> text = {};
    std::optional<Built> built = {};
    Build build = {};
    double build_seconds = 0;
    std::string problem = {};
  };

  void watch(const std::stop_token& stop);
  void build(const std::string& source, Build wanted);
  void take_text(std::string on_disk);
  [[nodiscard]] std::optional<UnsavedText> unsaved_text() const;

  std::filesystem::path path_;
  Builder builder_;
  std::function<void()> wake_;
  Notice* notice_;
  RecoveryWriter recovery_;
  std::string saved_;
  TextHistory history_;
  bool saves_at_end_ = true;
  int reads_ = 0;
  Build built_;
  double build_seconds_ = 0;
  std::vector<Diagnostic> diagnostics_;

  std::mutex mutex_;
  std::condition_variable_any look_now_;
  bool must_look_ = false;
  // Only the window's thread changes these two.
  std::optional<int> capability_;
  int attempt_ = 0;
  Changes changes_;
  CancelToken cancel_;
  std::jthread watcher_;
};

}  // namespace warplens::gui
