add_library(warplens_cli STATIC
  apply.cpp
  batch.cpp
  bench.cpp
  bench_output.cpp
  bench_plan.cpp
  cards.cpp
  check.cpp
  command_line.cpp
  command_options.cpp
  devices.cpp
  exec.cpp
  exec_output.cpp
  file_batch.cpp
  file_plan.cpp
  grade.cpp
  homework.cpp
  interruption.cpp
  json_output.cpp
  lessons.cpp
  list.cpp
  make.cpp
  messages.cpp
  options.cpp
  predict.cpp
  prediction_output.cpp
  progress_line.cpp
  speed_table.cpp
  studies.cpp
  trace.cpp
  trace_output.cpp
  user_kernels.cpp
  window.cpp
  xray.cpp
  xray_counts.cpp
  xray_json.cpp
  xray_trace.cpp)
target_include_directories(warplens_cli PUBLIC ..)
target_compile_definitions(warplens_cli PRIVATE WARPLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(warplens_cli
  PRIVATE warplens_calibration warplens_debugger warplens_grading warplens_programs warplens_pipeline warplens_embedded warplens_io warplens_export CLI11::CLI11 nlohmann_json::nlohmann_json)
