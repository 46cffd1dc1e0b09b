find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

add_subdirectory(programs)
add_subdirectory(simulator)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp window/*.cpp)
add_executable(warplens_tests ${sources})
target_include_directories(warplens_tests PRIVATE .)
target_compile_options(warplens_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(warplens_tests PRIVATE WARPLENS_CMAKE="${CMAKE_COMMAND}"
  WARPLENS_CXX="${CMAKE_CXX_COMPILER}")
# Only this file knows the checkout's path, so the others' cached objects serve any clone.
set_source_files_properties(support/checkout.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS WARPLENS_CHECKOUT="${PROJECT_SOURCE_DIR}")
target_link_libraries(warplens_tests PRIVATE
  warplens_gui warplens_programs warplens_grading warplens_kernels GTest::gmock
  nlohmann_json::nlohmann_json opencv_core opencv_imgcodecs opencv_imgproc OpenEXR::OpenEXR ${IMAGE_LIBRARIES} X11::X11)
# Beside the program, which the command-line tests start.
set_target_properties(warplens_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  ENABLE_EXPORTS ON UNITY_BUILD_BATCH_SIZE 7)
add_dependencies(warplens_tests warplens warplens_old_driver warplens_student warplens_validation)
if(WARPLENS_SANITIZERS STREQUAL "thread")
  # TSan cannot see Mesa's and OpenMP's locks, and a suppression could hide our own races too.
  set_property(TARGET warplens_tests PROPERTY TEST_LAUNCHER env LP_NUM_THREADS=0 OMP_THREAD_LIMIT=1)
elseif(WARPLENS_SANITIZERS)
  # A user's program loads the sanitized simulator, and some of them crash on purpose.
  set_property(TARGET warplens_tests PROPERTY TEST_LAUNCHER
    env ASAN_OPTIONS=verify_asan_link_order=0:handle_segv=0)
endif()
if(CMAKE_CUDA_COMPILER_LAUNCHER MATCHES "ccache$")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER_LAUNCHER} --get-config cache_dir
    OUTPUT_VARIABLE cache_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  configure_file(support/cached_nvcc.in cached_nvcc @ONLY)
  set(cached_compiler ENVIRONMENT WARPLENS_NVCC=${CMAKE_CURRENT_BINARY_DIR}/cached_nvcc)
endif()
# Every test gets one label. The slow ones run nvcc, or whole ladders on the simulator.
set(window "Window*")
set(slow "BuiltPrograms.*:Catalogue/*:Course/*:Debugging.*:Definition/Redeye*:Homework*:OwnKernels*:PlainFiles*:Rehearsals.*:Remote*:Install.*:Hardship.*:Hardware*:LessonFiles.CheckPlays*:Predicting.WorkInAFewBlocks*:ReleasedCopies.*:OtherCards.*:Tracing.*:Validation/*")
set(quick "-${window}:${slow}")
foreach(label quick slow window)
  gtest_discover_tests(warplens_tests TEST_FILTER ${${label}} NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600 LABELS ${label} ${cached_compiler})
endforeach()
# Xlib's macros would break whatever shared a unity file with it.
set_source_files_properties(window/file_drag.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WARPLENS_SANITIZERS)
  add_library(warplens_sanitizer_defaults OBJECT sanitizers/defaults.cpp)
  foreach(program warplens warplens_tests warplens_simulator_tests)
    target_link_libraries(${program} PRIVATE warplens_sanitizer_defaults)
  endforeach()
endif()
