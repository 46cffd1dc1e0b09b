#pragma once

#include <functional>

#include "classroom/settings.hpp"
#include "gui/window.hpp"

struct ImGuiContext;
struct ImPlotContext;

namespace warplens::gui {

/// Dear ImGui and ImPlot in one window, from start to shutdown. A new one is current.
class Toolkit {
 public:
  explicit Toolkit(const Window& window);
  Toolkit(const Toolkit&) = delete;
  Toolkit& operator=(const Toolkit&) = delete;
  ~Toolkit();

  /// With its window's OpenGL context. The calls below need that.
  void make_current() const;
  void set_look(Theme theme, float scale);
  static void lay_out(const std::function<void()>& draw);
  void paint() const;
  /// Paints the last layout, and returns its pixels.
  [[nodiscard]] Image screenshot() const;

 private:
  [[nodiscard]] Size framebuffer_size() const;

  const Window* window_;
  ImGuiContext* context_;
  ImPlotContext* plots_;
  std::pair<Theme, float> look_;
};

}  // namespace warplens::gui
