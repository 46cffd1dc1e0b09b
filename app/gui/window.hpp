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

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
};

}  // namespace warplens::gui
