#include "tonemap/slides.hpp"

#include <format>

#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {

std::vector<Slide> show_stages(const Inspection& run) {
  const Size size = run.picture.size();
  const auto logs = view_as<float>(run.exposed.at("log luminance"));
  const reduce::Range range = view_as<reduce::Range>(run.exposed.at("range"))[0];
  const float extent = range.highest > range.lowest ? range.highest - range.lowest : 1;
  const auto share_at = [&](int x, int y) {
    return (logs[y * size.width + x] - range.lowest) / extent;
  };
  const auto ends = [&](int x, int y) -> uchar4 {
    const float share = share_at(x, y);
    if (share < 0.1F) return {70, 150, 255, 255};
    if (share > 0.9F) return {255, 190, 60, 255};
    const uint8_t grey = to_byte(150 * share);
    return {grey, grey, grey, 255};
  };
  const auto over_bins = [&](const char* name, Plot::Style style, const char* y_label) {
    const Words& counts = run.exposed.at(name);
    return Plot{.style = style,
                .x_label = "log10 of luminance",
                .y_label = y_label,
                .x_extent = extent,
                .values = {counts.begin(), counts.end()},
                .x_start = std::isfinite(range.lowest) ? range.lowest : 0};
  };

  Illustration curve{
      .plot = over_bins("darker pixels", Plot::Style::line, "darker pixels"),
      .caption = "The cumulative curve: steepest where pixels are many, so they get the contrast"};
  if (run.exposed.contains("gains")) {
    curve.plot.y_label = "stops above the darkest";
    curve.plot.values.clear();
    const auto gains = view_as<Gain>(run.exposed.at("gains"));
    for (const Gain& gain : gains) {
      const auto share = static_cast<double>(curve.plot.values.size()) / curve_pieces;
      curve.plot.values.push_back(std::log2(double{gain.start} / gains[0].start) +
                                  share * extent * std::log2(10.0));
    }
    curve.caption =
        "The cumulative curve with a ceiling on its slope, so that contrast is never exaggerated";
  }

  const int step = slide_step(size);
  const auto in_colour = [&](int x, int y) { return false_colour(share_at(x, y)); };
  return {
      {"luminance",
       {.picture = draw_slide(size, step, in_colour),
        .caption = "Log luminance in false colour: dark blue is the least light, yellow the most"}},
      {"reduce",
       {.picture = draw_slide(size, step, ends),
        .caption = std::format("It runs from {:.2f} to {:.2f}, which is {:.0f} stops. Blue is the "
                               "lowest tenth of that, amber the highest",
                               range.lowest, range.highest, extent * std::log2(10.0))}},
      {"histogram",
       {.plot = over_bins("counts", Plot::Style::bars, "pixels"),
        .caption = "How many pixels fall in each bin of that range"}},
      {"scan", curve},
      {"map", {.picture = run.outputs[0], .caption = "Each pixel's light, read off that curve"}}};
}

}  // namespace warplens::tonemap
