#pragma once

#include <list>

#include "gui/state/runs.hpp"
#include "gui/state/source_file.hpp"

namespace warplens::gui {

/// The user's CUDA files in the window. One that builds joins its ladder, and is run.
class SourceFiles {
 public:
  SourceFiles(std::function<void()> wake, WindowState& window, RecentFiles& recent)
      : wake_(std::move(wake)), window_(&window), recent_(&recent) {}

  /// And shows it in the editor. Returns whether it opened; if not, the notice says why.
  /// `operation` is as UserCode::operation.
  bool open(const std::filesystem::path& file, const std::string& operation = {});
  /// For a file that a scene has built. It is built again when it changes.
  void watch(const NamedCode& code);
  /// Closes any other open file of this name that lies in or below `folder`.
  void close_namesake(const std::filesystem::path& file, const std::filesystem::path& folder);
  [[nodiscard]] std::set<std::filesystem::path> paths() const;
  /// Writes the version as a new file, and opens that.
  void edit_copy(const Version& version, const std::filesystem::path& file);
  void save();

  /// Call every frame. Returns whether it chose a version that has just been built.
  bool update(Document& document, Runs& runs);

  void leave_unsaved() { std::ranges::for_each(files_, &SourceFile::leave_unsaved); }
  void look_for_unsaved_text();
  /// The one to offer next; null if there is none. The next three deal with it.
  [[nodiscard]] const RecoveredText* recovered() const {
    return recovered_.empty() ? nullptr : &recovered_.front();
  }
  void restore_recovered();
  void discard_recovered();
  /// It is offered again at the next start.
  void postpone_recovered() { recovered_.pop_front(); }

  /// The one in the editor; null before any is opened.
  [[nodiscard]] SourceFile* current() const { return current_; }
  [[nodiscard]] bool is_building() const;

 private:
  /// Throws Error.
  SourceFile& add(const NamedCode& code);
  void show_wrong_result(const StepReport* result, View::Mode& mode);

  std::function<void()> wake_;
  WindowState* window_;
  RecentFiles* recent_;
  std::list<SourceFile> files_;
  std::list<RecoveredText> recovered_;
  SourceFile* current_ = nullptr;
  std::string followed_file_;
  std::map<const SourceFile*, uint64_t> built_revisions_;
  std::optional<View::Mode> mode_before_difference_;
};

}  // namespace warplens::gui
