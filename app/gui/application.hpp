#pragma once

#include <filesystem>
#include <optional>

#include "gui/chart_export.hpp"
#include "gui/pages/edit_page.hpp"
#include "gui/pages/page_set.hpp"
#include "gui/panels/file_dialog.hpp"
#include "gui/panels/gallery.hpp"
#include "gui/panels/image_panel.hpp"
#include "gui/panels/lasso_dialog.hpp"
#include "gui/panels/panels.hpp"
#include "gui/state/preferences.hpp"
#include "gui/window.hpp"

namespace warplens::gui {

/// What is not given comes from the stored settings.
struct Start {
  std::vector<std::filesystem::path> files;  ///< Images, or one scene or lesson; and .cu files.
  std::optional<Device> device;
  std::optional<Step> step;  ///< Without one, the filter suits the image.
  std::optional<Size> window_size;
  Navigation navigation = {};
  const ShippedLesson* lesson = nullptr;
  size_t lesson_step = 0;
  std::optional<Theme> theme = {};
  bool presenting = false;
  std::string layer = {};  ///< Of the images, if they are EXR files.
};

/// The window: its event loop, and the layout of its panels.
class Application {
 public:
  explicit Application(const Start& start);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  [[nodiscard]] bool is_open() const;
  /// Waits until there is a reason to draw, and draws.
  void frame();
  /// Runs until the first result is checked and timed, and returns the window's pixels. Throws
  /// what went wrong on the way.
  Image screenshot_when_settled();
  Image screenshot();

  [[nodiscard]] const Playground& playground() const { return playground_; }
  [[nodiscard]] const PageSet& pages() const { return pages_; }
  [[nodiscard]] const Classroom& classroom() const { return classroom_; }
  [[nodiscard]] const Workbench& workbench() const { return workbench_; }
  [[nodiscard]] const Appearance& appearance() const { return appearance_; }

 private:
  /// Dear ImGui and ImPlot, from start to shutdown.
  struct Toolkit {
    explicit Toolkit(GLFWwindow* window);
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit();
  };

  void wait_for_a_reason();
  void draw();
  void draw_panels();
  void draw_work_area(ImVec2 corner, ImVec2 size);
  void follow_appearance();
  void take_settings(const Start& start);
  void keep_settings();

  Preferences preferences_;
  Appearance appearance_;
  Size kept_size_;  ///< Taken only on closing, or a drag would be a hundred writes.
  Window window_;
  Toolkit toolkit_;
  Playground playground_;
  Classroom classroom_;
  Workbench workbench_;
  EditPage edit_page_;
  PageSet pages_;
  ImagePanel image_panel_;
  ChartExporter exporter_;
  FileDialog file_dialog_;
  Gallery gallery_;
  LassoDialog lasso_;
  Desk desk_{playground_, classroom_, workbench_, appearance_, file_dialog_, gallery_, lasso_};
  std::pair<Theme, float> applied_theme_and_scale_;
  std::string title_;
  std::optional<Seconds> playground_wait_;
  Clock::time_point animate_until_;
};

}  // namespace warplens::gui
