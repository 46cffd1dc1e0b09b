#include "gui/event_loop.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

constexpr Size smallest_window{800, 450};
constexpr Size usual_window{1600, 900};

Window open_window(std::optional<Size> asked, std::optional<Size> stored) {
  if (stored) {
    stored = {std::max(stored->width, smallest_window.width),
              std::max(stored->height, smallest_window.height)};
  }
  const std::optional<Size> size = asked ? asked : stored;
  try {
    return Window(size.value_or(usual_window), !size);
  } catch (const Error& error) {
    throw Error(std::string("cannot open the window: ") + error.what() +
                "; the commands apply, bench, check, xray, list and devices need none");
  }
}

/// For each of ImGui's windows, its id; and for one that fits itself to what it holds, both sizes.
std::vector<float> measure_windows() {
  std::vector<float> sizes;
  for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
    if (!window->Active) continue;
    sizes.push_back(static_cast<float>(window->ID));
    if ((window->Flags & (ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_Modal)) == 0)
      continue;
    const ImVec2 content = window->DC.CursorMaxPos - window->DC.CursorStartPos;
    sizes.insert(sizes.end(), {window->Size.x, window->Size.y, content.x, content.y});
  }
  return sizes;
}

}  // namespace

EventLoop::EventLoop(std::optional<Size> asked, std::optional<Size> stored, bool is_offscreen)
    : window_(is_offscreen ? Window(asked.value_or(usual_window), false, Window::Role::offscreen)
                           : open_window(asked, stored)),
      toolkit_(window_),
      is_offscreen_(is_offscreen) {
  if (!asked) window_.shrink_to_monitor();
}

void EventLoop::show(DropHandler on_drop) {
  on_drop_ = std::move(on_drop);
  GLFWwindow* window = window_.handle();
  glfwSetWindowUserPointer(window, &on_drop_);
  glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** paths) {
    (*static_cast<DropHandler*>(glfwGetWindowUserPointer(target)))({paths, paths + count});
  });
  glfwSetWindowSizeLimits(window, smallest_window.width, smallest_window.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwSwapInterval(1);
  glfwShowWindow(window);
  animate_for(std::chrono::milliseconds(200));
}

bool EventLoop::is_open() const { return glfwWindowShouldClose(window_.handle()) == GLFW_FALSE; }

bool EventLoop::is_minimised() const {
  return glfwGetWindowAttrib(window_.handle(), GLFW_ICONIFIED) == GLFW_TRUE;
}

void EventLoop::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title)
    glfwSetWindowTitle(window_.handle(), (title + " - Warplens").c_str());
}

void EventLoop::animate_for(Clock::duration time) {
  animate_until_ = std::max(animate_until_, Clock::now() + time);
}

void EventLoop::wait(std::optional<Seconds> longest) {
  constexpr Seconds one_frame(1.0 / 60);
  if (Clock::now() < animate_until_) longest = std::min(longest.value_or(one_frame), one_frame);
  if (std::exchange(is_resizing_, false)) longest = Seconds(0);
  if (longest) {
    glfwWaitEventsTimeout(longest->count());
  } else {
    glfwWaitEvents();
  }
  // After input, ImGui needs further frames to settle a layout, and to bring up a tooltip.
  if (!ImGui::GetCurrentContext()->InputEventsQueue.empty())
    animate_for(std::chrono::milliseconds(700));
}

void EventLoop::follow(const Appearance& appearance) {
  window_.set_full_screen(appearance.is_presenting && !is_offscreen_);
  const ImVec2 size(window_.size().width, window_.size().height);
  // On Wayland the density lies in the framebuffer's scale, and the window's units are unscaled.
  float monitor_scale = 1;
  if (glfwGetPlatform() == GLFW_PLATFORM_X11)
    glfwGetWindowContentScale(window_.handle(), &monitor_scale, nullptr);
  const float scale =
      appearance.is_presenting ? choose_largest_scale(size) : choose_scale(size, monitor_scale);
  toolkit_.set_look(appearance.theme, scale);
}

void EventLoop::lay_out(const std::function<void()>& draw) {
  landmarks().clear();
  Toolkit::lay_out(draw);
  // ImGui hides a message in its first frame, to measure it, and lags a frame behind a new text.
  const std::vector<float> sizes = measure_windows();
  is_resizing_ = std::exchange(window_sizes_, sizes) != sizes;
}

void EventLoop::swap_buffers() const { glfwSwapBuffers(window_.handle()); }

}  // namespace warplens::gui
