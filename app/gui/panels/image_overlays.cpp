#include "gui/panels/image_overlays.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gui/state/descriptions.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

using Pixel = std::array<float, 4>;

/// One value for grey, three for colour, and a fourth where it is not opaque.
std::vector<std::string> format_samples(const Pixel& pixel, Format format) {
  const float opaque =
      format == Format::rgba32f ? 1 : static_cast<float>(format == Format::rgba16 ? 65535 : 255);
  size_t count = pixel[3] < opaque * 0.99999F ? 4 : 3;
  if (format == Format::grey8) count = 1;
  std::vector<std::string> samples;
  samples.reserve(count);
  constexpr std::array labels{"R ", "G ", "B ", "A "};
  for (size_t i = 0; i < count; ++i) {
    const char* label = count == 1 ? "" : labels.at(i);
    samples.push_back(format == Format::rgba32f ? std::format("{}{:.3g}", label, pixel.at(i))
                                                : std::format("{}{:.0f}", label, pixel.at(i)));
  }
  return samples;
}

void draw_samples(ImVec2 centre, const std::vector<std::string>& samples) {
  constexpr std::array tints{colours::rgb(0xffa8a0), colours::rgb(0xa8f0b0), colours::rgb(0xa8ccff),
                             colours::white};
  const float line = ImGui::GetFontSize() * 0.9F;
  float width = 0;
  for (const std::string& sample : samples) width = std::max(width, width_of(sample));
  const ImVec2 half(std::max(width / 2 + scaled(2), scaled(21)),
                    line * static_cast<float>(samples.size()) / 2);
  ImGui::GetWindowDrawList()->AddRectFilled(centre - half, centre + half, IM_COL32(0, 0, 0, 190),
                                            scaled(3));
  for (size_t i = 0; i < samples.size(); ++i) {
    text_at({centre.x, centre.y - half.y + line * (static_cast<float>(i) + 0.5F)}, {0.5F, 0.5F},
            samples[i], samples.size() == 1 ? colours::white : tints.at(i));
  }
}

/// For the strip of the view from `left` to `right`, which shows `texture` in the pane at
/// `pane_left`.
void draw_values_in_strip(const ImageTexture& texture, const View& view, const Display& display,
                          const Canvas& canvas, float left, float right, float pane_left) {
  const Point corner = display.corner_of(texture);
  const ImVec2 pane = ImVec2(pane_left, 0) + ImVec2(corner.x, corner.y) * view.zoom();
  const ImVec2 from = (ImVec2(left, 0) - pane - view.origin()) / view.zoom();
  const ImVec2 to = (ImVec2(right, view.size().y) - pane - view.origin()) / view.zoom();
  const int first_x = std::max(static_cast<int>(from.x), 0);
  const int first_y = std::max(static_cast<int>(from.y), 0);
  const Size size{std::min(static_cast<int>(std::ceil(to.x)), texture.size().width) - first_x,
                  std::min(static_cast<int>(std::ceil(to.y)), texture.size().height) - first_y};
  if (size.width <= 0 || size.height <= 0) return;

  const std::vector<Pixel> pixels = texture.read(first_x, first_y, size);
  ImGui::PushClipRect(canvas.to_window({left, 0}), canvas.to_window({right, view.size().y}), true);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const ImVec2 centre(static_cast<float>(first_x + x) + 0.5F,
                          static_cast<float>(first_y + y) + 0.5F);
      draw_samples(canvas.to_window(pane + view.to_pane(centre)),
                   format_samples(pixels[y * size.width + x], texture.format()));
    }
  }
  ImGui::PopClipRect();
}

void draw_legend(const Runs& runs, const Display& display, ImVec2 corner) {
  const StepReport* shown = runs.result();
  if (shown == nullptr || display.reference().image_id() == 0) {
    const bool primitive = shown != nullptr && shown->picture.empty();
    label_at(corner, {0, 0},
             primitive ? "A primitive is checked by its values, and not by its picture"
                       : "The result, until the reference is ready");
    return;
  }
  const bool sampled = shown->verdict.state == Verdict::State::matches_sampled;
  const double tolerance = shown->version().tolerance().difference;
  const ImVec2 down(0, ImGui::GetFontSize() + scaled(9));
  label_at(corner, {0, 0},
           sampled ? "Grey: equal to the sampled reference" : "Grey: equal to the reference");
  label_at(corner + down, {0, 0}, "Red: wrong", colours::bad);
  if (tolerance > 0)
    label_at(corner + down * 2, {0, 0},
             std::format("Blue: off by up to {}, from rounding", tolerance), colours::accent);
}

void draw_wipe_handle(ImVec2 centre) {
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  drawing.AddCircleFilled(centre, scaled(13), ImGui::GetColorU32(colours::white));
  for (const float side : {-1.0F, 1.0F}) {
    drawing.AddTriangleFilled(
        centre + ImVec2(side * scaled(9), 0), centre + ImVec2(side * scaled(3), side * scaled(5)),
        centre + ImVec2(side * scaled(3), -side * scaled(5)), ImGui::GetColorU32(colours::black));
  }
}

void draw_divider(const View& view, const Canvas& canvas) {
  const ImVec2 top = canvas.to_window({view.divider(), 0});
  const bool wipe = view.mode == View::Mode::wipe;
  fill_rectangle({top - ImVec2(scaled(1), 0), top + ImVec2(scaled(1), canvas.size.y)},
                 wipe ? colours::white : colours::line);
  if (wipe) draw_wipe_handle(top + ImVec2(0, canvas.size.y / 2));
}

}  // namespace

void draw_captions(const View& view, const Runs& runs, const Display& display,
                   const Canvas& canvas) {
  const StepReport* shown = runs.result();
  if (shown == nullptr) return;
  if (view.mode == View::Mode::wipe || view.mode == View::Mode::side_by_side)
    draw_divider(view, canvas);
  const ImVec2 top_left = canvas.corner + ImVec2(scaled(10), scaled(10));
  if (const std::string& caption = shown->illustration.caption; !caption.empty()) {
    label_at(canvas.corner + ImVec2(canvas.size.x / 2, canvas.size.y - scaled(10)), {0.5F, 1},
             caption);
  }
  if (view.mode == View::Mode::difference) {
    draw_legend(runs, display, top_left);
    return;
  }
  if (view.mode != View::Mode::result) label_at(top_left, {0, 0}, "Input");
  if (view.mode == View::Mode::input) return;
  std::string name;
  for (const StepReport& step : runs.run())
    name += (name.empty() ? "" : " → ") + find_operation(step.step.operation).title;
  if (runs.run().size() == 1) name += " · " + shown->step.version;
  if (runs.is_simulated()) name += " · simulated";
  label_at(top_left + ImVec2(canvas.size.x - scaled(20), 0), {1, 0}, name);
}

void draw_pixel_values(const View& view, const Display& display, const Canvas& canvas) {
  if (view.zoom() / canvas.pixels_per_unit < scaled(54)) return;
  const FontScope font(15);
  float split = view.shows_input_at(-1) ? view.divider() : 0;
  if (view.mode == View::Mode::input) split = view.size().x;
  draw_values_in_strip(display.input(), view, display, canvas, 0, split, 0);
  draw_values_in_strip(display.result(), view, display, canvas, split, view.size().x,
                       view.mode == View::Mode::side_by_side ? split : 0);
}

void draw_simulation_progress(const Chain& chain, const Runs& runs, const Canvas& canvas) {
  const std::optional<double> share = runs.simulation_progress();
  // A class needs to be told only while the picture is missing, or is visibly coarse.
  if (!share || (are_details_hidden() && !runs.is_behind() && runs.shown_scale() > 0.15F)) return;
  const ImVec2 reached(canvas.size.x * static_cast<float>(*share), scaled(4));
  fill_rectangle({canvas.corner, canvas.corner + reached}, colours::simulated);
  label_at(canvas.corner + ImVec2(canvas.size.x / 2, scaled(44)), {0.5F, 0},
           runs.is_behind()
               ? std::format("Simulating {}… {:.0f}%", describe_steps(chain.steps()), 100 * *share)
               : std::format("Filling in the full size… {:.0f}%", 100 * *share),
           colours::simulated);
}

std::string describe_pixel(const Display& display, ImVec2 in_image) {
  const auto position_in = [&](const ImageTexture& texture) -> std::optional<Point> {
    const Point corner = display.corner_of(texture);
    const Point at{static_cast<int>(std::floor(in_image.x)) - corner.x,
                   static_cast<int>(std::floor(in_image.y)) - corner.y};
    if (at.x < 0 || at.y < 0 || at.x >= texture.size().width || at.y >= texture.size().height)
      return {};
    return at;
  };
  const auto values_in = [](const ImageTexture& texture, std::optional<Point> at) {
    if (!at) return std::string(" none");
    std::string values;
    for (const std::string& sample :
         format_samples(texture.read(at->x, at->y, {1, 1})[0], texture.format()))
      values += ' ' + sample;
    return values;
  };
  const auto before = position_in(display.input());
  const auto after = position_in(display.result());
  const auto named = after ? after : before;
  if (!named) return {};
  return std::format("x {}, y {}:{} →{}", named->x, named->y, values_in(display.input(), before),
                     values_in(display.result(), after));
}

}  // namespace warplens::gui
