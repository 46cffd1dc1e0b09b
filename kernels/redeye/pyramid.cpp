#include "redeye/pyramid.hpp"

#include <algorithm>
#include <vector>

#include "core/image.hpp"

namespace warplens::redeye {
namespace {

/// Puts each level from `first` on in the first row of levels that has room for it.
void pack(Pyramid& pyramid, int first) {
  std::vector<int2> row_ends;
  pyramid.sheet_width = pyramid.levels[first].colours.width;
  pyramid.sheet_height = 0;
  for (PyramidLevel& level : Span<PyramidLevel>{pyramid.levels + first, pyramid.depth - first}) {
    auto row = std::ranges::find_if(
        row_ends, [&](int2 end) { return end.x + level.colours.width <= pyramid.sheet_width; });
    if (row == row_ends.end()) {
      row = row_ends.insert(row, {0, pyramid.sheet_height});
      pyramid.sheet_height += level.colours.height;
    }
    level.left = row->x;
    level.top = row->y;
    row->x += level.colours.width;
  }
}

}  // namespace

Pyramid Pyramid::lay_out(int width, int height) {
  Pyramid pyramid{};
  for (; pyramid.depth < most_levels; ++pyramid.depth) {
    const int halves = (2 + pyramid.depth % 2) << (pyramid.depth / 2);
    const Size size{2 * width / halves, 2 * height / halves};
    if (pyramid.depth > 0 && std::min(size.width, size.height) < pyramid_pupil) break;
    pyramid.levels[pyramid.depth] = {
        {nullptr, size.width, size.height, static_cast<size_t>(size.width)},
        static_cast<float>(halves) / 2,
        0,
        -1};
  }
  // The sheet has twice the picture's pixels, and must itself be a legal image.
  for (int first = 0;; pyramid.levels[first++].top = -1) {
    pack(pyramid, first);
    const bool fits = Size{pyramid.sheet_width, pyramid.sheet_height}.area() <= max_pixels;
    if (fits || first + 1 == pyramid.depth) return pyramid;
  }
}

}  // namespace warplens::redeye
