add_library(warplens_io STATIC
  csv.cpp
  files.cpp
  load_image.cpp
  opencv_bridge.cpp
  resample.cpp
  save_image.cpp
  tiff_tags.cpp)
target_include_directories(warplens_io PUBLIC ..)
target_link_libraries(warplens_io
  PUBLIC $<COMPILE_ONLY:warplens_kernels>
  PRIVATE opencv_core opencv_imgproc opencv_imgcodecs)
