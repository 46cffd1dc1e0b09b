// What an operation is given to show the inside of a run, and helpers for drawing it.
#pragma once

#include <algorithm>
#include <span>

#include "core/illustration.hpp"
#include "core/parameters.hpp"
#include "core/random_image.hpp"

namespace warplens {

struct Slide {
  std::string title;  ///< A stage's name, or "pass 3 of 32".
  Illustration illustration;
};

/// Memory copied to the host.
using Words = std::vector<uint32_t>;

template <class T>
std::span<const T> view_as(const Words& words) {
  return {reinterpret_cast<const T*>(words.data()), words.size() * sizeof(uint32_t) / sizeof(T)};
}

/// All of it is on the host.
struct Inspection {
  Image picture;  ///< The input, in 8 bits.
  Arguments arguments;
  std::vector<Image> outputs = {};            ///< Empty until the run has ended.
  std::map<std::string, Words> exposed = {};  ///< What versions passed to Setup::expose.
};

/// How many pixels of a picture go into one of a slide, along each side.
inline int slide_step(Size size, int longest_side = 1280) {
  return divide_up(std::max(size.width, size.height), longest_side);
}

/// `colour(x, y)` for every `step`th pixel.
template <class Colour>
Image draw_slide(Size size, int step, const Colour& colour) {
  const Size drawn{divide_up(size.width, step), divide_up(size.height, step)};
  int next = 0;
  return generate_image(drawn, Format::rgba8, [&]() -> uchar4 {
    const int i = next++;
    return colour(i % drawn.width * step, i / drawn.width * step);
  });
}

/// From dark blue through green to yellow as `share` goes from 0 to 1, ever lighter.
uchar4 false_colour(float share);

}  // namespace warplens
