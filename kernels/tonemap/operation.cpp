#include "core/operation.hpp"

#include <array>
#include <cmath>

#include "core/random_image.hpp"
#include "tonemap/slides.hpp"
#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {
namespace {

Cost cost(Size size, const Arguments& /*arguments*/) {
  const auto pixels = static_cast<double>(size.area());
  return {.bytes = 20 * pixels, .flops = 16 * pixels};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(Job{.input = binding.input.view<const float4>(),
                           .output = binding.outputs[0].view<uchar4>(),
                           .bins = binding.argument<int>("bins")});
}

// Sixteen stops of light, with now and then one of the samples that real HDR files hold.
Image random_input(Size size, uint64_t seed) {
  static constexpr std::array oddities{0.0F, -0.25F, NAN, INFINITY, -INFINITY};
  Random random(seed);
  return generate_image(size, Format::rgba32f, [&] {
    const float brightness = std::exp2(8 * (random.unit() + random.unit()) - 10);
    float4 pixel{brightness * random.unit(), brightness * random.unit(), brightness * random.unit(),
                 1};
    if (random.below(256) == 0) pixel.y = oddities[random.below(oddities.size())];
    return pixel;
  });
}

std::vector<Arguments> awkward_arguments() {
  return {{{"bins", 2}}, {{"bins", 333}}, {{"bins", histogram::max_bins}}};
}

Operation describe() {
  return {
      .name = "tonemap",
      .title = "Tone map",
      .summary = "Fits an HDR image to the screen by equalising its histogram of log luminance.",
      .position = 3,
      .input = Format::rgba32f,
      .alpha = Operation::Alpha::restore,
      // A pixel on the edge of a bin may fall on either side of it.
      .outputs = {{.name = "picture", .tolerance = {.difference = 1, .outlier_share = 0.001}}},
      .parameters = {{.name = "bins",
                      .default_value = 1024,
                      .minimum = 2,
                      .maximum = histogram::max_bins,
                      .help = "Bins of the histogram. Too few show as bands in the picture."}},
      .stages = {"luminance", "reduce", "histogram", "scan", "map"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .awkward_arguments = awkward_arguments,
      .show_stages = show_stages,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::tonemap
