#include "gui/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>
#include <format>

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

/// A window scaled for a dense monitor can come out larger than it.
void shrink_to_monitor(GLFWwindow* window) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return;
  Size room;
  Size size;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  glfwGetWindowSize(window, &size.width, &size.height);
  if (room.area() == 0) return;
  glfwSetWindowSize(window, std::min(size.width, room.width), std::min(size.height, room.height));
}

}  // namespace

Window::Library::Library() {
  if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) throw Error("there is no display");
  // CUDA's interop is surest with GLX, which XWayland offers too.
  glfwInitHint(GLFW_PLATFORM, is_set("DISPLAY") ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
  if (glfwInit() == GLFW_FALSE) throw Error(std::format("there is no display ({})", last_error()));
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(Size size, bool scale_to_monitor) : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warplens");
  window_.reset(glfwCreateWindow(size.width, size.height, "Warplens", nullptr, nullptr));
  if (!window_) throw Error(std::format("the display has no OpenGL 3.3 ({})", last_error()));
  if (scale_to_monitor) shrink_to_monitor(window_.get());
  glfwMakeContextCurrent(window_.get());
}

}  // namespace warplens::gui
