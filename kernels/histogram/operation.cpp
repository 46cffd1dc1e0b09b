#include "core/operation.hpp"

#include <cmath>
#include <format>
#include <numbers>

#include "core/random_image.hpp"
#include "histogram/histogram.hpp"

namespace warplens::histogram {
namespace {

Size counts_size(Size /*input*/, const Arguments& arguments) {
  return {std::get<int>(arguments.at("bins")), 1};
}

Cost cost(Size size, const Arguments& /*arguments*/) {
  const auto values = static_cast<double>(size.area());
  return {.bytes = 4 * values, .flops = 2 * values};
}

Launch bind(const Binding& binding, Setup& setup) {
  static constexpr reduce::Range grey_levels{0, 1};
  return setup.prepare(Job{.values = binding.input.span<const float>(),
                           .range = setup.upload(Span<const reduce::Range>{&grey_levels, 1}).data,
                           .counts = binding.outputs[0].span<unsigned>()});
}

// Normal, with a sigma of 100 of the default 1024 bins, so that the middle bins are contended.
Image random_input(Size size, uint64_t seed) {
  Random random(seed);
  return generate_image(size, Format::floats, [&] {
    const float radius = std::sqrt(-2 * std::log(1 - random.unit()));
    const float normal = radius * std::cos(2 * std::numbers::pi_v<float> * random.unit());
    return clamp_to(0.5F + normal * 100 / 1024, 0.0F, 1.0F);
  });
}

Illustration illustrate(const Image& /*picture*/, const std::vector<Image>& outputs) {
  const Span<const unsigned> counts = outputs[0].span<const unsigned>();
  return {.plot = {Plot::Style::bars, "grey level", "pixels", 1, {counts.begin(), counts.end()}},
          .caption = std::format(
              "{} bins{}", counts.size,
              counts.size > 256 ? "; a picture has only 256 grey levels, so some stay empty" : "")};
}

Operation describe() {
  return {
      .name = "histogram",
      .title = "Histogram",
      .summary = "How many values fall in each of a number of equal bins.",
      .role = Operation::Role::primitive,
      .position = 2,
      .input = Format::floats,
      .outputs = {{.name = "counts", .format = Format::integers, .size = counts_size}},
      .parameters = {{.name = "bins",
                      .default_value = 1024,
                      .minimum = 1,
                      .maximum = max_bins,
                      .help = "The number of bins. Fewer bins mean more collisions."}},
      .stages = {"histogram"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .awkward_arguments =
          [] {
            return std::vector<Arguments>{{{"bins", 1}}, {{"bins", 37}}, {{"bins", max_bins}}};
          },
      .illustrate = illustrate,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::histogram
