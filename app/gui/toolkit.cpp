#include "gui/toolkit.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <utility>

#include "gui/display/image_texture.hpp"
#include "gui/display/read_pixels.hpp"
#include "gui/widgets/fonts.hpp"
#include "gui/widgets/theme.hpp"

namespace warplens::gui {

Toolkit::Toolkit(const Window& window)
    : window_(&window), context_(ImGui::CreateContext()), plots_(ImPlot::CreateContext()) {
  make_current();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Toolkit::~Toolkit() {
  make_current();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext(plots_);
  ImGui::DestroyContext(context_);
}

void Toolkit::make_current() const {
  glfwMakeContextCurrent(window_->handle());
  ImGui::SetCurrentContext(context_);
  ImPlot::SetCurrentContext(plots_);
}

void Toolkit::set_look(Theme theme, float scale) {
  if (const std::pair wanted(theme, scale); std::exchange(look_, wanted) != wanted)
    apply_theme(theme, scale);
}

void Toolkit::lay_out(const std::function<void()>& draw) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  draw();
  ImGui::Render();
}

Size Toolkit::framebuffer_size() const {
  Size size;
  glfwGetFramebufferSize(window_->handle(), &size.width, &size.height);
  return size;
}

void Toolkit::paint() const {
  const Size size = framebuffer_size();
  glViewport(0, 0, size.width, size.height);
  glClearColor(colours::line.x, colours::line.y, colours::line.z, 1);  // It shows between panels.
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Image Toolkit::screenshot() const {
  // A window that is hidden or covered need not keep its own pixels.
  ImageTexture target;
  target.allocate(framebuffer_size(), Format::rgba8);
  const BoundFramebuffer bound(target.name());
  paint();
  return read_drawn_pixels(framebuffer_size());
}

}  // namespace warplens::gui
