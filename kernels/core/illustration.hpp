// How a primitive's result is shown, since it is no picture by itself.
#pragma once

#include <string>
#include <vector>

#include "core/image.hpp"

namespace warplens {

struct Plot {
  enum class Style : uint8_t { bars, line };

  Style style = Style::line;
  std::string x_label;
  std::string y_label;
  double x_extent = 1;  ///< The values lie evenly from 0 to this.
  std::vector<double> values;
};

/// A picture or a plot.
struct Illustration {
  Image picture = {};
  Plot plot = {};
  std::string caption;
};

/// The pixels of these indices, row by row from the top left. The rest is transparent.
Image gather_pixels(const Image& picture, Span<const unsigned> indices);

}  // namespace warplens
