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

/// A second context, for another thread. The window's thread makes and destroys it.
class SpareContext {
 public:
  SpareContext();

  /// Makes it the calling thread's, for a scope.
  struct Use {
    explicit Use(const SpareContext& context);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();
  };

 private:
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
};

}  // namespace warplens::gui
