#pragma once

#include <memory>
#include <optional>

#include "core/image.hpp"

struct GLFWwindow;

namespace warplens::gui {

/// A hidden window with a current OpenGL 3.3 context.
class Window {
 public:
  enum class Role : uint8_t {
    main,       ///< It starts and ends GLFW, so there is one at a time.
    offscreen,  ///< The same, but it is never shown, and so needs no display.
    second,     ///< Beside one of those.
  };

  /// Throws an Error that says why there can be no window.
  explicit Window(Size size, bool scale_to_monitor, Role role = Role::main);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] Size size() const;
  [[nodiscard]] bool is_full_screen() const;
  /// The size that it has, or will have again when it leaves the full screen.
  [[nodiscard]] Size windowed_size() const { return is_full_screen() ? windowed_size_ : size(); }

  void shrink_to_monitor() const;
  /// To the middle of a monitor that does not hold the other window, if there is one.
  void move_away_from(const Window& other) const;
  /// On the monitor that holds the window's middle, at that monitor's own resolution.
  void set_full_screen(bool full);

 private:
  struct Library {
    explicit Library(bool needs_display);
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  std::optional<Library> library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  Size windowed_size_;
  int windowed_left_ = 0;
  int windowed_top_ = 0;
};

}  // namespace warplens::gui
