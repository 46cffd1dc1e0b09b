#include "gui/application.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <utility>

#include "engine/gpus.hpp"
#include "gui/display/read_pixels.hpp"
#include "gui/fonts.hpp"
#include "gui/widgets.hpp"
#include "worker/remote_worker.hpp"

namespace warplens::gui {
namespace {

Window open_window(std::optional<Size> size) {
  try {
    return Window(size.value_or(Size{1600, 900}), !size);
  } catch (const Error& error) {
    throw Error(std::string("cannot open the window: ") + error.what() +
                "; the commands apply, bench, check, xray, list and devices need none");
  }
}

void on_drop(GLFWwindow* window, int count, const char** paths) {
  static_cast<Desk*>(glfwGetWindowUserPointer(window))->open({paths, paths + count});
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
    : window_(
          open_window(start.window_size ? start.window_size : preferences_.stored().window_size)),
      toolkit_(window_.handle()),
      playground_(glfwPostEmptyEvent),
      classroom_(playground_),
      workbench_(playground_, glfwPostEmptyEvent),
      pages_(glfwPostEmptyEvent) {
  if (!start.window_size) window_.shrink_to_monitor();
  take_settings(start);
  playground_.navigation = start.navigation;
  playground_.owes_comparison = start.navigation.shows_comparison();
  if (start.step) playground_.scene.adopt(*start.step);
  playground_.keep_operation = start.step.has_value();
  if (start.lesson != nullptr) classroom_.open_shipped(*start.lesson, start.lesson_step);
  desk_.open(start.files, start.lesson_step, start.layer);

  GLFWwindow* window = window_.handle();
  glfwSetWindowUserPointer(window, &desk_);
  glfwSetDropCallback(window, on_drop);
  glfwSetWindowSizeLimits(window, 800, 450, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSwapInterval(1);
  glfwShowWindow(window);
  animate_until_ = Clock::now() + std::chrono::milliseconds(200);
}

Application::~Application() {
  kept_size_ = window_.windowed_size();
  keep_settings();
}

void Application::take_settings(const Start& start) {
  const Settings& stored = preferences_.stored();
  remote_program() = stored.remote_command;
  Scene& scene = playground_.scene;
  appearance_ = {start.theme.value_or(stored.theme), start.presenting};
  scene.live = stored.live;
  scene.cold_cache = stored.cold_cache;
  scene.choose_device(start.device ? *start.device : survey_gpus().choose("auto"));
  try {
    if (const Device chosen = start.device ? *start.device : survey_gpus().choose(stored.device);
        chosen != scene.device()) {
      scene.choose_device(chosen);
      playground_.notice.inform("As chosen under Device, this runs on: " + device_name(chosen));
    }
  } catch (const Error& error) {
    playground_.notice.inform(std::string("The device of the settings is not used: ") +
                              error.what());
  }
  if (!preferences_.problem().empty()) playground_.notice.warn(preferences_.problem());
  kept_size_ = window_.size();
  keep_settings();
}

void Application::keep_settings() {
  const Scene& scene = playground_.scene;
  const bool is_default = survey_gpus().choose("auto") == scene.device();
  preferences_.follow({appearance_.theme, is_default ? "auto" : option_for(scene.device()),
                       scene.live, scene.cold_cache, kept_size_},
                      playground_.documents);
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
  if (playground_.notice.fades()) wake_within(Seconds(0.25));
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

void Application::follow_appearance() {
  window_.set_full_screen(appearance_.is_presenting);
  const ImVec2 size(window_.size().width, window_.size().height);
  // On Wayland the density lies in the framebuffer's scale, and the window's units are unscaled.
  float monitor_scale = 1;
  if (glfwGetPlatform() == GLFW_PLATFORM_X11)
    glfwGetWindowContentScale(window_.handle(), &monitor_scale, nullptr);
  const float scale =
      appearance_.is_presenting ? choose_largest_scale(size) : choose_scale(size, monitor_scale);
  const std::pair wanted(appearance_.theme, scale);
  if (std::exchange(applied_theme_and_scale_, wanted) != wanted)
    apply_theme(appearance_.theme, scale);
}

void Application::draw() {
  classroom_.follow_file();
  playground_.take_results();
  workbench_.update();
  follow_appearance();
  exporter_.write(playground_.documents, appearance_.theme);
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
  keep_settings();
  playground_.must_rest = pages_.inquirer.is_busy();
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
  const bool has_lesson = classroom_.lesson() != nullptr;
  const ImVec2 all = ImGui::GetMainViewport()->Size;
  const float top = appearance_.is_presenting ? 0 : std::round(scaled(44));
  const float below_tabs = top + std::round(scaled(36));
  const float left = std::round(has_lesson ? std::max(scaled(350), all.x * 0.3F) : scaled(324));
  const float foot = all.y - std::round(scaled(27));
  answer_toolbar_keys(desk_);
  answer_version_keys(playground_);
  if (top > 0) panel("toolbar", {0, 0}, {all.x, top - 1}, {14, 9}, [&] { draw_toolbar(desk_); });
  if (has_lesson) {
    panel("lesson", {0, top}, {left - 1, foot - top - 1}, {14, 8},
          [&] { draw_lesson(desk_, pages_.inquirer); });
  } else {
    panel(
        "controls", {0, top}, {left - 1, foot - top - 1}, {14, 12}, [&] { draw_controls(desk_); },
        ImGuiWindowFlags_None);
  }
  panel("pages", {left, top}, {all.x - left, below_tabs - top - 1}, {12, 5}, [&] {
    PageSet::draw_strip(playground_);
    draw_window_buttons(desk_);
  });
  draw_work_area({left, below_tabs}, {all.x - left, foot - below_tabs - 1});
  exporter_.ask_for_name(file_dialog_);
  panel("status", {0, foot}, {all.x, all.y - foot}, {14, 5}, [&] {
    draw_status_bar(playground_,
                    playground_.navigation.shows_picture() ? image_panel_.readout() : "");
    gallery_.draw(playground_.documents);
    file_dialog_.draw();
    lasso_.draw();
  });
}

void Application::draw_work_area(ImVec2 corner, ImVec2 size) {
  const Navigation& navigation = playground_.navigation;
  float height = size.y;
  if (navigation.page != Page::inside) pages_.inside.pause();
  if (navigation.page == Page::picture) {
    // For a class, the comparison matters more than the picture that it is of.
    const bool has_audience = appearance_.is_presenting || classroom_.lesson() != nullptr;
    const bool is_tall = has_audience && navigation.shows_comparison();
    height -=
        std::round(is_tall ? size.y * 0.72F : std::clamp(size.y * 0.35F, scaled(236), scaled(290)));
    panel("image", corner, {size.x, height}, {0, 0}, [&] { image_panel_.draw(playground_); });
    panel("bottom", corner + ImVec2(0, height + 1), {size.x, size.y - height - 1}, {12, 10},
          [&] { draw_bottom_panel(playground_); });
    draw_remarks(playground_, corner + ImVec2(size.x / 2, height - scaled(10)),
                 size.x - scaled(100));
  } else if (navigation.shows_editor()) {
    height = std::round(size.y * 0.66F);
    const ImVec2 half(std::round(size.x * 0.55F), size.y - height - 1);
    panel("edit", corner, {size.x, height}, {12, 10}, [&] { edit_page_.draw_editor(desk_); });
    panel(
        "outcome", corner + ImVec2(0, height + 1), half, {12, 10},
        [&] { edit_page_.draw_outcome(desk_); }, ImGuiWindowFlags_None);
    panel("image", corner + ImVec2(half.x + 1, height + 1), {size.x - half.x - 1, half.y}, {0, 0},
          [&] { image_panel_.draw(playground_); });
  } else {
    panel("page", corner, size, {12, 10}, [&] { pages_.draw_page(playground_); });
  }
  draw_message(playground_, corner + ImVec2(size.x / 2, height - scaled(16)), size.x - scaled(100));
}

Image Application::screenshot() {
  draw();
  Size size;
  glfwGetFramebufferSize(window_.handle(), &size.width, &size.height);
  return read_drawn_pixels(size);
}

Image Application::screenshot_when_settled() {
  constexpr std::chrono::seconds time_for_samples{2};
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;  // Or a tooltip might be in the picture.
  std::optional<Clock::time_point> enough;
  while (!enough || Clock::now() < *enough) {
    frame();
    if (!is_open()) throw Error("the window was closed before the screenshot");
    if (playground_.notice.is_error()) throw Error(playground_.notice.message());
    // A lesson may show a refusal on purpose.
    if (!playground_.run_problem().empty() && classroom_.lesson() == nullptr)
      throw Error(playground_.run_problem());
    if (!enough && playground_.is_settled() && !workbench_.is_building() &&
        !pages_.inquirer.is_busy()) {
      animate_until_ = enough.emplace(Clock::now() + time_for_samples);
    }
  }
  return screenshot();
}

}  // namespace warplens::gui
