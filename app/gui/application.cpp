#include "gui/application.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>

#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

Window open_window(const Start& start) {
  try {
    return Window(start.window_size.value_or(Size{1600, 900}), !start.window_size);
  } catch (const Error& error) {
    throw Error(std::string("cannot open the window: ") + error.what() +
                "; the commands apply, bench, check, xray, list and devices need none");
  }
}

void on_drop(GLFWwindow* window, int count, const char** paths) {
  static_cast<Documents*>(glfwGetWindowUserPointer(window))->open({paths, paths + count});
}

template <class Draw>
void panel(const char* name, ImVec2 corner, ImVec2 size, ImVec2 padding, const Draw& draw,
           ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar |
                                    ImGuiWindowFlags_NoScrollWithMouse) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding * scaled(1));
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(4);
  draw();
  ImGui::End();
}

}  // namespace

Application::Toolkit::Toolkit(GLFWwindow* window) {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Application::Toolkit::~Toolkit() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

Application::Application(const Start& start)
    : window_(open_window(start)),
      toolkit_(window_.handle()),
      playground_(glfwPostEmptyEvent),
      pages_(glfwPostEmptyEvent) {
  playground_.navigation = start.navigation;
  playground_.scene.choose_device(start.device);
  if (start.step) playground_.scene.adopt(*start.step);
  playground_.keep_operation = start.step.has_value();
  playground_.documents.open(start.images);

  GLFWwindow* window = window_.handle();
  glfwSetWindowUserPointer(window, &playground_.documents);
  glfwSetDropCallback(window, on_drop);
  glfwSetWindowSizeLimits(window, 800, 450, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSwapInterval(1);
  glfwShowWindow(window);
  animate_until_ = Clock::now() + std::chrono::milliseconds(200);
}

bool Application::is_open() const { return glfwWindowShouldClose(window_.handle()) == GLFW_FALSE; }

void Application::frame() {
  wait_for_a_reason();
  if (glfwGetWindowAttrib(window_.handle(), GLFW_ICONIFIED) == GLFW_TRUE) {
    playground_wait_.reset();
    return;
  }
  const Clock::time_point start = Clock::now();
  draw();
  std::vector<double>& times = playground_.frame_times.values;
  times.push_back(microseconds_since(start));
  if (times.size() > TimingHistory::length) times.erase(times.begin());
  glfwSwapBuffers(window_.handle());
}

void Application::wait_for_a_reason() {
  std::optional<Seconds> wait = playground_wait_;
  const auto wake_within = [&](Seconds time) { wait = std::min(wait.value_or(time), time); };
  if (Clock::now() < animate_until_) wake_within(Seconds(1.0 / 60));
  if (pages_.inquirer.is_busy() || pages_.inside.is_playing()) wake_within(Seconds(0.05));
  if (playground_.notice.visible() && !playground_.notice.is_error()) wake_within(Seconds(0.25));
  if (wait) {
    glfwWaitEventsTimeout(wait->count());
  } else {
    glfwWaitEvents();
  }
  // After input, ImGui needs further frames to settle a layout, and to bring up a tooltip.
  if (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) {
    animate_until_ = Clock::now() + std::chrono::milliseconds(700);
  }
}

void Application::follow_scale() {
  Size size;
  glfwGetWindowSize(window_.handle(), &size.width, &size.height);
  // On Wayland the density lies in the framebuffer's scale, and the window's units are unscaled.
  float monitor_scale = 1;
  if (glfwGetPlatform() == GLFW_PLATFORM_X11)
    glfwGetWindowContentScale(window_.handle(), &monitor_scale, nullptr);
  const float scale = choose_scale(
      {static_cast<float>(size.width), static_cast<float>(size.height)}, monitor_scale);
  if (scale != scale_) apply_theme(scale_ = scale);
}

void Application::draw() {
  playground_.take_results();
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  landmarks().clear();
  draw_panels();
  ImGui::Render();
  const bool was_busy = pages_.inquirer.is_busy();
  pages_.inquirer.end_frame();
  // A view that has just got its answer needs further frames to settle its layout.
  if (was_busy && !pages_.inquirer.is_busy())
    animate_until_ = std::max(animate_until_, Clock::now() + std::chrono::milliseconds(200));
  playground_wait_ = playground_.submit_what_is_due();

  Size size;
  glfwGetFramebufferSize(window_.handle(), &size.width, &size.height);
  glViewport(0, 0, size.width, size.height);
  glClearColor(colours::line.x, colours::line.y, colours::line.z, 1);  // It shows between panels.
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());

  if (const std::string& title = playground_.documents.current().title; title != title_) {
    title_ = title;
    glfwSetWindowTitle(window_.handle(), (title + " - Warplens").c_str());
  }
}

void Application::draw_panels() {
  const ImVec2 all = ImGui::GetMainViewport()->Size;
  const float top = std::round(scaled(44));
  const float left = std::round(scaled(324));
  const float foot = all.y - std::round(scaled(27));
  const float middle = foot - std::round(std::clamp(all.y * 0.3F, scaled(236), scaled(290)));
  panel("toolbar", {0, 0}, {all.x, top - 1}, {14, 9},
        [&] { draw_toolbar(playground_, file_dialog_, gallery_); });
  panel(
      "controls", {0, top}, {left - 1, foot - top - 1}, {14, 12},
      [&] { draw_controls(playground_, file_dialog_); }, ImGuiWindowFlags_None);
  const float below_tabs = top + std::round(scaled(36));
  panel("pages", {left, top}, {all.x - left, below_tabs - top - 1}, {16, 5},
        [&] { PageSet::draw_strip(playground_); });
  const Page page = playground_.navigation.page;
  if (page != Page::inside) pages_.inside.pause();
  if (page == Page::picture) {
    panel("image", {left, below_tabs}, {all.x - left, middle - below_tabs - 1}, {0, 0},
          [&] { image_panel_.draw(playground_); });
    panel("bottom", {left, middle}, {all.x - left, foot - middle - 1}, {16, 10},
          [&] { bottom_panel_.draw(playground_); });
  } else {
    panel("page", {left, below_tabs}, {all.x - left, foot - below_tabs - 1}, {16, 10},
          [&] { pages_.draw_page(playground_); });
  }
  panel("status", {0, foot}, {all.x, all.y - foot}, {14, 5}, [&] {
    draw_status_bar(playground_, page == Page::picture ? image_panel_.readout() : "");
    gallery_.draw(playground_.documents);
    file_dialog_.draw();
  });
}

Image Application::screenshot() {
  draw();
  Size size;
  glfwGetFramebufferSize(window_.handle(), &size.width, &size.height);
  Image image(size, Format::rgba8);
  const auto pixels = image.view<uchar4>();
  glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(pixels.stride));
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  for (int y = 0; y < size.height / 2; ++y) {  // OpenGL counts rows from the bottom.
    std::swap_ranges(pixels.row(y), pixels.row(y) + size.width, pixels.row(size.height - 1 - y));
  }
  return image;
}

Image Application::screenshot_when_settled() {
  constexpr std::chrono::seconds time_for_samples{2};
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;  // Or a tooltip might be in the picture.
  std::optional<Clock::time_point> enough;
  while (!enough || Clock::now() < *enough) {
    frame();
    if (!is_open()) throw Error("the window was closed before the screenshot");
    if (playground_.notice.is_error()) throw Error(playground_.notice.message());
    if (!playground_.run_problem().empty()) throw Error(playground_.run_problem());
    const auto& shown = playground_.shown();
    if (!enough && shown && shown->verdict.state != Verdict::State::checking &&
        !pages_.inquirer.is_busy()) {
      animate_until_ = enough.emplace(Clock::now() + time_for_samples);
    }
  }
  return screenshot();
}

}  // namespace warplens::gui
