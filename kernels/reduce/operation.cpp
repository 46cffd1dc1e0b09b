#include "core/operation.hpp"

#include <format>

#include "core/random_image.hpp"
#include "grey/grey.hpp"
#include "reduce/reduce.hpp"

namespace warplens::reduce {
namespace {

Cost cost(Size size, const Arguments& /*arguments*/) {
  const auto values = static_cast<double>(size.area());
  return {.bytes = 4 * values, .flops = 2 * values};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(Job{binding.input.span<const float>(),
                           reinterpret_cast<Range*>(binding.outputs[0].span<float>().data)});
}

// Each end is one value that stands alone, so a version that drops a few values is found out
// whenever it drops that one.
Image random_input(Size size, uint64_t seed) {
  Random random(seed);
  const float centre = 8 * random.unit() - 4;
  Image image = generate_image(size, Format::floats, [&] { return centre + random.unit(); });
  const Span<float> values = image.span<float>();
  values[random.below(values.size)] = centre - 1;
  values[values.size - 1] = centre + 2;
  return image;
}

// The picture in dim grey, with the pixels at or near each end of the range in colour.
Illustration illustrate(const Image& picture, const std::vector<Image>& outputs) {
  const Span<const float> ends = outputs[0].span<const float>();
  const float near = (ends[1] - ends[0]) / 16;
  const auto pixels = picture.view<const uchar4>();
  int next = 0;
  const Image marked = generate_image(picture.size(), Format::rgba8, [&]() -> uchar4 {
    const uint8_t level = grey::grey_of(pixels.at(next % pixels.width, next / pixels.width));
    ++next;
    if (level / 255.0F <= ends[0] + near) return {70, 150, 255, 255};
    if (level / 255.0F >= ends[1] - near) return {255, 190, 60, 255};
    const uint8_t dim = level / 2;
    return {dim, dim, dim, 255};
  });
  return {
      .picture = marked,
      .caption = std::format(
          "Grey levels run from {:.3f} to {:.3f}. Blue is near the least, amber near the greatest",
          ends[0], ends[1])};
}

Illustration show_step(const Inspection& /*run*/, const Words& now, const Words& before) {
  const auto ranges = view_as<Range>(now);
  const auto earlier = view_as<Range>(before);
  const size_t shown = std::min<size_t>(ranges.size(), 256);
  Plot plot{Plot::Style::bars, "partial range", "grey level", static_cast<double>(shown), {}};
  for (size_t i = 0; i < shown; ++i) {
    const bool is_empty = ranges[i].lowest > ranges[i].highest;
    plot.lows.push_back(is_empty ? 0 : ranges[i].lowest);
    plot.values.push_back(is_empty ? 0 : ranges[i].highest);
    plot.marked.push_back(i < earlier.size() && (ranges[i].lowest != earlier[i].lowest ||
                                                 ranges[i].highest != earlier[i].highest));
  }
  return {.plot = plot,
          .caption = std::format("{} of {} partial ranges, each from its least to its greatest. "
                                 "Amber ones grew in this step",
                                 shown, ranges.size())};
}

Operation describe() {
  return {
      .name = "reduce",
      .title = "Reduce",
      .summary = "The minimum and the maximum of an array of floats.",
      .role = Operation::Role::primitive,
      .position = 1,
      .input = Format::floats,
      .outputs = {{.name = "range",
                   .format = Format::floats,
                   .size = [](Size, const Arguments&) { return Size{2, 1}; }}},
      .stages = {"reduce"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .illustrate = illustrate,
      .show_step = show_step,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::reduce
