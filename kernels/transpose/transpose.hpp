// Transpose: no arithmetic at all, so its speed is all in how memory is touched.
#pragma once

#include "core/version.hpp"

namespace warplens::transpose {

/// A pixel is only moved, so it is one word.
struct Job {
  static constexpr const char* operation = "transpose";
  ImageView<const unsigned> input;
  ImageView<unsigned> output;  ///< Its (y, x) is the input's (x, y).
};

}  // namespace warplens::transpose
