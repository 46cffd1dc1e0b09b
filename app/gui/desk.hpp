#pragma once

#include "classroom/settings.hpp"
#include "gui/state/classroom.hpp"
#include "gui/state/workbench.hpp"

namespace warplens::gui {

class FileDialog;
class Gallery;
class LassoDialog;

struct Appearance {
  Theme theme = Theme::dark;
  bool is_presenting = false;
};

/// What the window's own commands work on.
struct Desk {
  Playground& playground;  // NOLINTBEGIN(*-ref-data-members): it is only passed, never assigned.
  Classroom& classroom;
  Workbench& workbench;
  Appearance& appearance;
  FileDialog& dialog;
  Gallery& gallery;
  LassoDialog& lasso;  // NOLINTEND(*-ref-data-members)

  /// Each by its kind.
  void open(std::vector<std::filesystem::path> files, size_t lesson_step = 0,
            const std::string& layer = {}) const;
};

}  // namespace warplens::gui
