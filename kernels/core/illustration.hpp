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
  double x_start = 0;             ///< Is added to all of x.
  std::vector<double> lows = {};  ///< Where bars start, if not at zero.
  std::vector<bool> marked = {};  ///< Bars that stand out.
};

/// Its right and bottom lie just outside it.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

/// A picture or a plot.
struct Illustration {
  Image picture = {};
  Plot plot = {};
  std::string caption;
  std::vector<Box> rings = {};  ///< Places to point out in the picture.
};

/// The pixels of these indices, row by row from the top left. The rest is transparent. Only every
/// `step`th row and column is drawn.
Image gather_pixels(const Image& picture, Span<const unsigned> indices, int step = 1);

}  // namespace warplens
