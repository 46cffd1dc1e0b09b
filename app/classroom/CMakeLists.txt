file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warplens_classroom STATIC ${sources})
target_include_directories(warplens_classroom PUBLIC ..)
target_include_directories(warplens_classroom SYSTEM PRIVATE ${CMARK_INCLUDE_DIR})
target_link_libraries(warplens_classroom
  PUBLIC warplens_engine warplens_video warplens_toml
  PRIVATE warplens_embedded warplens_studies warplens_worker ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY})
