#include "redeye/slides.hpp"

#include <cmath>
#include <format>

#include "redeye/confirm.hpp"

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

Box box_around(double x, double y, double radius) {
  return {static_cast<int>(x - radius), static_cast<int>(y - radius),
          static_cast<int>(x + radius) + 1, static_cast<int>(y + radius) + 1};
}

std::vector<double> best_scores(const Image& scores) {
  std::vector<double> best(std::min<size_t>(ranks_shown, scores.size().area()));
  std::ranges::partial_sort_copy(scores.span<const float>(), best, std::greater());
  return best;
}

Image draw_scores(const Image& image, double best) {
  const auto scores = image.view<const float>();
  const auto top = static_cast<float>(std::max(best, 1e-6));
  return draw_slide(image.size(), slide_step(image.size()), [&](int x, int y) {
    return false_colour(std::sqrt(std::max(scores.at(x, y), 0.0F) / top));
  });
}

Slide show_sort(const std::vector<double>& best, Size scores) {
  return {"sort",
          {.plot = {.style = Plot::Style::bars,
                    .x_label = "rank",
                    .y_label = "score",
                    .x_extent = static_cast<double>(best.size()),
                    .values = best},
           .caption = std::format("The best {} of {} scores", best.size(), scores.area())}};
}

Slide show_repair(const Inspection& run, const std::vector<Box>& eyes) {
  return {"repair",
          {.picture = run.outputs[0],
           .caption = eyes.empty() ? "No place was a red eye" : "The places that were mended",
           .rings = eyes}};
}

std::vector<Slide> show_search(const Inspection& run) {
  const Size size = run.outputs[1].size();
  const auto sheet = view_as<uchar4>(run.exposed.at("sheet"));
  const auto redness = [&](int x, int y) {
    const int value = sheet[y * (sheet.size() / size.height) + x].x - redness_of_grey;
    return false_colour(clamp_to(static_cast<float>(value) / 160, 0.0F, 1.0F));
  };
  const size_t count =
      run.exposed.at("candidate count")[0] + std::get<Points>(run.arguments.at("fix")).size();
  std::vector<Box> candidates;
  for (const Candidate& each : view_as<Candidate>(run.exposed.at("candidates")).first(count)) {
    if (each.place >= 0)
      candidates.push_back(box_around(each.circle.x, each.circle.y, each.circle.radius));
  }
  std::vector<Box> eyes;
  for (const Eye& eye : eyes_in(run.outputs[2])) {
    if (eye.is_fixed) eyes.push_back(box_around(eye.x, eye.y, eye.diameter / 2));
  }
  const std::vector<double> best = best_scores(run.outputs[1]);
  return {{"pyramid",
           {.picture = draw_slide(size, slide_step(size), redness),
            .caption =
                "The picture's redness at every size, so that one small template fits any pupil"}},
          {"match",
           {.picture = draw_scores(run.outputs[1], best[0]),
            .caption = std::format(
                "The match's scores at every size, from dark blue for 0 to yellow for {:.2f}",
                best[0])}},
          show_sort(best, size),
          {"confirm",
           {.picture = run.picture,
            .caption = std::format(
                "The red discs that were checked for a glint, skin and the shape of an eye: {}",
                candidates.size()),
            .rings = candidates}},
          show_repair(run, eyes)};
}

}  // namespace

std::vector<Eye> eyes_in(const Image& output) {
  const Image on_host = output.on(Device::cpu());
  const Span<const EyeRecord> records{reinterpret_cast<const EyeRecord*>(on_host.buffer().data()),
                                      most_eyes};
  std::vector<Eye> eyes;
  for (const EyeRecord& record : records) {
    if (record.diameter > 0)
      eyes.push_back({record.x, record.y, record.diameter, record.is_fixed != 0});
  }
  return eyes;
}

std::vector<Slide> show_stages(const Inspection& run) {
  if (run.exposed.contains("sheet")) return show_search(run);
  const std::vector<double> best = best_scores(run.outputs[1]);
  const std::vector<Box> eyes =
      mended_places(run.picture, run.outputs[0], std::get<int>(run.arguments.at("eye_size")) / 2);
  const int step = slide_step(run.picture.size());
  std::vector<Box> scaled = eyes;
  for (Box& box : scaled)
    box = {box.left / step, box.top / step, box.right / step, box.bottom / step};
  return {{"match",
           {.picture = draw_scores(run.outputs[1], best[0]),
            .caption = std::format("The match's scores, from dark blue for 0 to yellow for {:.2f}. "
                                   "Rings mark the {} chosen",
                                   best[0], eyes.size()),
            .rings = scaled}},
          show_sort(best, run.picture.size()),
          show_repair(run, eyes)};
}

}  // namespace warplens::redeye
