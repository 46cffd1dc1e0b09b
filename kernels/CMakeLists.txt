# Operations and versions register themselves, so there is no list to keep. Nothing refers to
# their objects, which a static archive would therefore drop, and a program must link this target
# itself to get them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(warplens_kernels OBJECT ${sources})
target_include_directories(warplens_kernels PUBLIC .)
target_link_libraries(warplens_kernels
  PUBLIC CUDA::cudart
  PRIVATE CUDA::nppc CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppist)

# A version stands alone, as an edited copy of it will. The rest can be compiled together.
file(GLOB descriptions core/*.cpp */operation.cpp)
set_source_files_properties(${descriptions} PROPERTIES UNITY_GROUP descriptions)
set_target_properties(warplens_kernels PROPERTIES UNITY_BUILD_MODE GROUP)
