#pragma once

#include <list>

#include "gui/state/own_file.hpp"
#include "gui/state/playground.hpp"

namespace warplens::gui {

/// The user's own files in the window. One that builds joins its ladder, and is run.
class Workbench {
 public:
  Workbench(Playground& playground, std::function<void()> wake)
      : playground_(&playground), wake_(std::move(wake)) {}

  /// And shows it in the editor.
  void open(const std::filesystem::path& file);
  /// Writes the version as a new file, and opens that.
  void edit_copy(const Version& version, const std::filesystem::path& file);
  void save();
  /// Call every frame.
  void update();

  /// The one in the editor; null before any is opened.
  [[nodiscard]] OwnFile* current() const { return current_; }
  [[nodiscard]] bool is_building() const;

 private:
  void show_wrong_result();

  Playground* playground_;
  std::function<void()> wake_;
  std::list<OwnFile> files_;
  OwnFile* current_ = nullptr;
  std::string followed_version_;
  std::optional<View::Mode> mode_before_difference_;
};

}  // namespace warplens::gui
