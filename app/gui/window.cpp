#include "gui/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <span>

#include "core/errors.hpp"

namespace warplens::gui {
namespace {

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? "no reason given" : description;
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && x >= left && x < left + mode->width && y >= top &&
        y < top + mode->height)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

}  // namespace

Window::Library::Library(bool needs_display) {
  // CUDA's interop is surest with GLX, which XWayland offers too. But DISPLAY may be left over from
  // an X server that has gone.
  std::string reasons;
  for (const auto& [variable, platform] : {std::pair("DISPLAY", GLFW_PLATFORM_X11),
                                           std::pair("WAYLAND_DISPLAY", GLFW_PLATFORM_WAYLAND)}) {
    if (!is_set(variable)) continue;
    glfwInitHint(GLFW_PLATFORM, platform);
    if (glfwInit() == GLFW_TRUE) return;
    reasons += std::format("{}{} is {}: {}", reasons.empty() ? "" : "; ", variable,
                           std::getenv(variable), last_error());
  }
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_NULL);
  if (!needs_display && glfwInit() == GLFW_TRUE) return;
  throw Error(reasons.empty() ? "there is no display"
                              : std::format("there is no display ({})", reasons));
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(Size size, bool scale_to_monitor, Role role) : window_(nullptr, glfwDestroyWindow) {
  if (role != Role::second) library_.emplace(role == Role::main);
  const bool has_display = glfwGetPlatform() != GLFW_PLATFORM_NULL;
  if (!has_display) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // A click on the laptop must not clear the wall.
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warplens");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warplens");
  window_.reset(glfwCreateWindow(size.width, size.height, "Warplens", nullptr, nullptr));
  if (!window_) {
    throw Error(std::format("{} has no OpenGL 3.3 ({})",
                            has_display ? "the display" : "there is no display, and EGL",
                            last_error()));
  }
  glfwMakeContextCurrent(window_.get());
}

Size Window::size() const {
  Size size;
  glfwGetWindowSize(handle(), &size.width, &size.height);
  return size;
}

bool Window::is_full_screen() const { return glfwGetWindowMonitor(handle()) != nullptr; }

void Window::shrink_to_monitor() const {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return;
  Size room;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  if (room.area() == 0) return;
  glfwSetWindowSize(handle(), std::min(size().width, room.width),
                    std::min(size().height, room.height));
}

void Window::move_away_from(const Window& other) const {
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return;  // There the compositor places windows.
  int left = 0;
  int top = 0;
  glfwGetWindowPos(other.handle(), &left, &top);
  const GLFWmonitor* taken =
      monitor_at(left + other.size().width / 2, top + other.size().height / 2);
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    if (monitor == taken) continue;
    Size room;
    glfwGetMonitorWorkarea(monitor, &left, &top, &room.width, &room.height);
    glfwSetWindowPos(handle(), left + std::max(room.width - size().width, 0) / 2,
                     top + std::max(room.height - size().height, 0) / 2);
    return;
  }
}

void Window::set_full_screen(bool full) {
  if (full == is_full_screen()) return;
  if (!full) {
    glfwSetWindowMonitor(handle(), nullptr, windowed_left_, windowed_top_, windowed_size_.width,
                         windowed_size_.height, GLFW_DONT_CARE);
    return;
  }
  windowed_size_ = size();
  glfwGetWindowPos(handle(), &windowed_left_, &windowed_top_);
  GLFWmonitor* monitor = monitor_at(windowed_left_ + windowed_size_.width / 2,
                                    windowed_top_ + windowed_size_.height / 2);
  if (const GLFWvidmode* mode = monitor == nullptr ? nullptr : glfwGetVideoMode(monitor))
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

}  // namespace warplens::gui
