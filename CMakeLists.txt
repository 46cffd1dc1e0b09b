cmake_minimum_required(VERSION 3.29)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # This keeps project() from caching a default, so that every configure looks at the cards again.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
  set(look_at_cards TRUE)
endif()
project(Warplens VERSION 0.1.0 LANGUAGES CXX CUDA)
if(look_at_cards)
  include(cmake/CudaArchitectures.cmake)
  choose_cuda_architectures(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_COMPILER_VERSION})
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# A shared runtime can be replaced at load time, and uncompressed PTX with line numbers can be read.
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
# The simulator lies beside the programs, and is loaded by its bare name.
set(CMAKE_BUILD_RPATH $ORIGIN)
# The linker does not escape spaces in its list of inputs, which would relink at every start.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-no-compress;-lineinfo;-Xcompiler=-Wall,-Wextra>")

set(WARPLENS_SANITIZERS "" CACHE STRING "For the host's code: address,undefined or thread")
if(WARPLENS_SANITIZERS)
  string(REPLACE "," ";" sanitizers ${WARPLENS_SANITIZERS})
  list(TRANSFORM sanitizers PREPEND -fsanitize=)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-sanitize-recover=all>")
  add_link_options(${sanitizers})
endif()

# OpenEXR sets this too, but later, so that a second configure would get other flags than the first.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(CUDAToolkit 12.9 REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCV 4.13 REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(OpenEXR 3.4 CONFIG REQUIRED)
# These have no CMake package, or one that goes through pkg-config. Their headers lie beside those
# of OpenEXR and the rest.
foreach(name deflate exif heif jpeg lcms2 png tiff tiffxx turbojpeg)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND IMAGE_LIBRARIES ${${name}_LIBRARY})
endforeach()
set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
# Its package goes through pkg-config, which splits a path at its spaces.
find_library(FONTCONFIG_LIBRARY fontconfig REQUIRED)
find_path(NETTLE_INCLUDE_DIR nettle/base64.h REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)
find_path(CMARK_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

include(cmake/PlainFiles.cmake)
add_subdirectory(kernels)
add_subdirectory(app)
add_subdirectory(packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(validation)
  add_subdirectory(tests)
  add_subdirectory(tests/spills)
endif()
