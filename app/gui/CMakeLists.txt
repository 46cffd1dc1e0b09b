add_library(warplens_gui STATIC
  application.cpp
  graphics_survey.cpp
  theme.cpp
  widgets.cpp
  window.cpp
  display/display.cpp
  display/image_texture.cpp
  display/view.cpp
  display/view_renderer.cpp
  panels/bottom_panel.cpp
  panels/compare_panel.cpp
  panels/controls_panel.cpp
  panels/device_panel.cpp
  panels/file_dialog.cpp
  panels/gallery.cpp
  panels/image_overlays.cpp
  panels/image_panel.cpp
  panels/plot_view.cpp
  panels/simulated_panel.cpp
  panels/status_bar.cpp
  panels/timing_panel.cpp
  panels/toolbar.cpp
  state/comparison.cpp
  state/documents.cpp
  state/playground.cpp
  state/recent_files.cpp
  state/record.cpp
  state/scene.cpp
  state/task_queue.cpp
  state/timing_history.cpp)
target_include_directories(warplens_gui PUBLIC ..)
target_compile_definitions(warplens_gui PUBLIC GL_GLEXT_PROTOTYPES IMGUI_DEFINE_MATH_OPERATORS)
target_link_libraries(warplens_gui
  PUBLIC warplens_worker warplens_io imgui::imgui glfw OpenGL::GL
  PRIVATE warplens_embedded implot::implot nlohmann_json::nlohmann_json)
