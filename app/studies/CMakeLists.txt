file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(warplens_studies STATIC ${sources})
target_include_directories(warplens_studies PUBLIC ..)
target_link_libraries(warplens_studies
  PUBLIC warplens_engine
  PRIVATE warplens_embedded nlohmann_json::nlohmann_json)
