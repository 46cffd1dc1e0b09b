#pragma once

#include "studies/studies.hpp"

namespace warplens::gui {

struct ShaderTime {
  std::string name;
  double microseconds = 0;
  std::optional<std::string> mismatch;  ///< With the reference.
};

/// Runs grey and the blur as fragment shaders in the calling thread's OpenGL context, times them by
/// its queries, and checks them. The 2-D blur is left out where it would take over a second.
std::vector<ShaderTime> time_shaders(const studies::Bench& bench, const Image& picture,
                                     const Arguments& blur);

/// Those times, and beside them the CUDA versions' if the bench is a GPU.
studies::Study compare_shaders(const studies::Bench& bench, const Image& input,
                               const Arguments& blur);

}  // namespace warplens::gui
