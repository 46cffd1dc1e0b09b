#include "gui/desk.hpp"

namespace warplens::gui {

void Desk::open(std::vector<std::filesystem::path> files, size_t lesson_step,
                const std::string& layer) const {
  for (const std::filesystem::path& file : files) {
    if (is_own_kernel(file)) workbench.open(file);
  }
  std::erase_if(files, is_own_kernel);
  classroom.open(files, lesson_step, layer);
}

}  // namespace warplens::gui
