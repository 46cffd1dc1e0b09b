file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warplens_workshop STATIC ${sources})
target_include_directories(warplens_workshop PUBLIC ..)
target_compile_definitions(warplens_workshop PRIVATE
  WARPLENS_NVCC="${CMAKE_CUDA_COMPILER}" WARPLENS_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
target_link_libraries(warplens_workshop PUBLIC warplens_worker warplens_embedded PRIVATE warplens_io)
