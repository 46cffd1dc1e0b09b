#include "redeye/slides.hpp"

#include <cmath>
#include <format>

namespace warplens::redeye {
namespace {

constexpr size_t ranks_shown = 300;

/// A box round each group of pixels that the repair changed.
std::vector<Box> mended_places(const Image& before, const Image& after, int gap) {
  const auto old_pixels = before.view<const uchar4>();
  const auto new_pixels = after.view<const uchar4>();
  std::vector<Box> boxes;
  for (int y = 0; y < old_pixels.height; ++y) {
    for (int x = 0; x < old_pixels.width; ++x) {
      if (old_pixels.at(x, y).x == new_pixels.at(x, y).x) continue;
      const auto near = std::ranges::find_if(boxes, [&](const Box& box) {
        return x >= box.left - gap && x < box.right + gap && y < box.bottom + gap;
      });
      if (near == boxes.end()) {
        boxes.push_back({x, y, x + 1, y + 1});
      } else {
        *near = {std::min(near->left, x), near->top, std::max(near->right, x + 1), y + 1};
      }
    }
  }
  return boxes;
}

}  // namespace

std::vector<Slide> show_stages(const Inspection& run) {
  const Size size = run.picture.size();
  const auto scores = run.outputs[1].view<const float>();
  std::vector<double> best(std::min<size_t>(ranks_shown, size.area()));
  std::partial_sort_copy(scores.data, scores.data + size.area(), best.begin(), best.end(),
                         std::greater());
  const auto top = static_cast<float>(std::max(best[0], 1e-6));

  const std::vector<Box> eyes =
      mended_places(run.picture, run.outputs[0], std::get<int>(run.arguments.at("eye_size")) / 2);
  const int step = slide_step(size);
  std::vector<Box> scaled = eyes;
  for (Box& box : scaled)
    box = {box.left / step, box.top / step, box.right / step, box.bottom / step};
  const auto in_colour = [&](int x, int y) {
    return false_colour(std::sqrt(std::max(scores.at(x, y), 0.0F) / top));
  };
  return {{"match",
           {.picture = draw_slide(size, step, in_colour),
            .caption = std::format("The match's scores, from dark blue for 0 to yellow for {:.2f}. "
                                   "Rings mark the {} chosen",
                                   best[0], eyes.size()),
            .rings = scaled}},
          {"sort",
           {.plot = {.style = Plot::Style::bars,
                     .x_label = "rank",
                     .y_label = "score",
                     .x_extent = static_cast<double>(best.size()),
                     .values = best},
            .caption = std::format("The best {} of {} scores", best.size(), size.area())}},
          {"repair",
           {.picture = run.outputs[0],
            .caption = eyes.empty() ? "No place was a red eye" : "The places that were mended",
            .rings = eyes}}};
}

}  // namespace warplens::redeye
