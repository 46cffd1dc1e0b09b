file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warplens_export STATIC ${sources})
target_include_directories(warplens_export PUBLIC ..)
target_link_libraries(warplens_export PUBLIC warplens_gui PRIVATE warplens_embedded)
