#pragma once

#include <memory>

#include "core/image.hpp"

struct GLFWwindow;

namespace warplens::gui {

/// GLFW, and a hidden window with a current OpenGL 3.3 context. One at a time.
class Window {
 public:
  /// Throws an Error that says why there can be no window.
  explicit Window(Size size, bool scale_to_monitor);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] Size size() const;
  [[nodiscard]] bool is_full_screen() const;
  /// The size that it has, or will have again when it leaves the full screen.
  [[nodiscard]] Size windowed_size() const { return is_full_screen() ? windowed_size_ : size(); }

  void shrink_to_monitor() const;
  /// On the monitor that holds the window's middle, at that monitor's own resolution.
  void set_full_screen(bool full);

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  Size windowed_size_;
  int windowed_left_ = 0;
  int windowed_top_ = 0;
};

}  // namespace warplens::gui
