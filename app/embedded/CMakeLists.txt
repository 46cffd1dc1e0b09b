# Shaders, fonts, samples and the kernels' sources travel inside the program.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root}
  ${root}/shaders/* ${root}/assets/* ${root}/examples/* ${root}/gallery/* ${root}/kernels/*.cu ${root}/kernels/*.cuh ${root}/kernels/*.?pp)

set(WARPLENS_BYTES "")
set(WARPLENS_TABLE "")
set(paths "")
macro(embed name path)
  string(MAKE_C_IDENTIFIER "warplens_${name}" symbol)
  string(APPEND WARPLENS_BYTES "EMBED(${symbol}, \"${path}\");\n")
  string(APPEND WARPLENS_TABLE "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  list(APPEND paths "${path}")
endmacro()

foreach(file IN LISTS files)
  embed(${file} "${root}/${file}")
endforeach()
foreach(weight Regular SemiBold Italic)
  find_file(WARPLENS_FONT_${weight} IBMPlexSans-${weight}.ttf
    PATH_SUFFIXES fonts share/fonts/truetype/ibm-plex REQUIRED)
  embed(fonts/${weight}.ttf "${WARPLENS_FONT_${weight}}")
endforeach()

find_file(WARPLENS_FONT_Code SourceCodePro-Regular.ttf PATH_SUFFIXES fonts REQUIRED)
embed(fonts/Code.ttf "${WARPLENS_FONT_Code}")

configure_file(embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${paths}")
add_library(warplens_embedded STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
# A unity file would not carry those dependencies, and ccache would not see them.
set_target_properties(warplens_embedded PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")
target_include_directories(warplens_embedded PUBLIC ..)
