file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warplens_classroom STATIC ${sources})
target_include_directories(warplens_classroom PUBLIC ..)
target_link_libraries(warplens_classroom
  PUBLIC warplens_engine
  PRIVATE warplens_embedded warplens_io warplens_studies tomlplusplus::tomlplusplus)
