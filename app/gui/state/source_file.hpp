#pragma once

#include "gui/state/watched_file.hpp"
#include "worker/user_version.hpp"

namespace warplens::gui {

/// A watched file whose builds become versions of a filter.
class SourceFile : public WatchedFile {
 public:
  /// Throws Error if it cannot be read. `operation` is as UserCode::operation.
  SourceFile(const std::filesystem::path& path, const std::string& operation,
             const std::function<void()>& wake, Notice& notice);

  /// After `update`: the last version of a build that has just succeeded, or null.
  const Version* take_new_version() { return std::exchange(new_version_, nullptr); }

 private:
  const Version* new_version_ = nullptr;
};

}  // namespace warplens::gui
