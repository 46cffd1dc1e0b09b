#pragma once

#include <filesystem>
#include <optional>

#include "gui/pages/page_set.hpp"
#include "gui/panels/bottom_panel.hpp"
#include "gui/panels/file_dialog.hpp"
#include "gui/panels/gallery.hpp"
#include "gui/panels/image_panel.hpp"
#include "gui/window.hpp"

namespace warplens::gui {

struct Start {
  std::vector<std::filesystem::path> images;
  Device device;
  std::optional<Step> step;  ///< Without one, the filter suits the image.
  std::optional<Size> window_size;
  Navigation navigation = {};
};

/// The window: its event loop, and the layout of its panels.
class Application {
 public:
  explicit Application(const Start& start);

  [[nodiscard]] bool is_open() const;
  /// Waits until there is a reason to draw, and draws.
  void frame();
  /// Runs until the first result is checked and timed, and returns the window's pixels. Throws
  /// what went wrong on the way.
  Image screenshot_when_settled();
  Image screenshot();

  [[nodiscard]] const Playground& playground() const { return playground_; }
  [[nodiscard]] const PageSet& pages() const { return pages_; }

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
  void follow_scale();

  Window window_;
  Toolkit toolkit_;
  Playground playground_;
  PageSet pages_;
  ImagePanel image_panel_;
  BottomPanel bottom_panel_;
  FileDialog file_dialog_;
  Gallery gallery_;
  float scale_ = 0;
  std::string title_;
  std::optional<Seconds> playground_wait_;
  Clock::time_point animate_until_;
};

}  // namespace warplens::gui
