#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engine/request.hpp"
#include "gui/state/window_state.hpp"
#include "gui/toolkit.hpp"

namespace warplens::gui {

/// A window with Dear ImGui in it, and the steps of a frame. It sleeps until there is input, or
/// another thread calls glfwPostEmptyEvent.
class EventLoop {
 public:
  using DropHandler = std::function<void(const std::vector<std::filesystem::path>&)>;

  /// The size that was asked for comes before the stored one. Throws Error.
  EventLoop(std::optional<Size> asked, std::optional<Size> stored, bool is_offscreen = false);

  /// The window is hidden until this is called.
  void show(DropHandler on_drop);
  [[nodiscard]] bool is_open() const;
  [[nodiscard]] bool is_minimised() const;
  [[nodiscard]] const Window& window() const { return window_; }
  /// After another window has drawn.
  void make_current() const { toolkit_.make_current(); }
  void set_title(const std::string& title);

  // The steps of a frame, in their order.
  /// Until there is a reason to draw, or that time has passed.
  void wait(std::optional<Seconds> longest);
  void follow(const Appearance& appearance);
  void lay_out(const std::function<void()>& draw);
  void paint() const { toolkit_.paint(); }
  void swap_buffers() const;

  /// Paints the last layout, and returns its pixels.
  [[nodiscard]] Image screenshot() const { return toolkit_.screenshot(); }
  /// Frames follow one another for this long, with or without input.
  void animate_for(Clock::duration time);
  /// Whether it needs no further frame for its own sake.
  [[nodiscard]] bool is_at_rest() const { return !is_resizing_ && Clock::now() >= animate_until_; }

 private:
  Window window_;
  Toolkit toolkit_;
  DropHandler on_drop_;
  bool is_offscreen_;
  std::string title_;
  std::vector<float> window_sizes_;  ///< Of ImGui's windows in the last frame.
  bool is_resizing_ = false;         ///< Whether those differ from the frame before.
  Clock::time_point animate_until_;
};

}  // namespace warplens::gui
