#include "core/operation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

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
  const bool natural = binding.argument<std::string>("method") == "natural";
  return setup.prepare(
      Job{.input = binding.input.view<const float4>(),
          .output = binding.outputs[0].view<uchar4>(),
          .bins = binding.argument<int>("bins"),
          .method = natural ? Method::natural : Method::course,
          .exposure = static_cast<float>(binding.argument<double>("exposure")),
          .saturation = static_cast<float>(binding.argument<double>("saturation"))});
}

Summary summarise(const std::vector<Image>& outputs, const Arguments& arguments) {
  if (std::get<std::string>(arguments.at("method")) != "course") return {};
  const Image picture = outputs[0].on(Device::cpu());
  const auto pixels = picture.view<const uchar4>();
  int64_t clipped = 0;
  for (int y = 0; y < pixels.height; ++y) {
    clipped += std::count_if(pixels.row(y), pixels.row(y) + pixels.width, [](uchar4 pixel) {
      return std::max({pixel.x, pixel.y, pixel.z}) == 255;
    });
  }
  const double percent = 100.0 * static_cast<double>(clipped) / pixels.pixel_count();
  if (percent <= 10) return {};
  return {std::format(
      "The course's method clips {:.0f}% of this picture; method=natural keeps its highlights.",
      percent)};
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
  const std::string natural = "natural";
  return {{{"bins", 2}},
          {{"bins", 333}},
          {{"bins", histogram::max_bins}},
          {{"method", natural}},
          {{"method", natural}, {"bins", 2}, {"exposure", -4.0}, {"saturation", 0.0}},
          {{"method", natural}, {"bins", 3333}, {"exposure", 4.0}, {"saturation", 2.0}}};
}

std::vector<Parameter> parameters() {
  using enum Parameter::Type;
  return {
      {.name = "method",
       .type = choice,
       .default_value = std::string("course"),
       .choices = {"course", "natural"},
       .help = "course equalises the histogram, as cs344 does. natural never exaggerates contrast, "
               "and keeps the colour of highlights."},
      {.name = "exposure",
       .type = real,
       .default_value = 0.0,
       .minimum = -4,
       .maximum = 4,
       .help = "For natural: makes the picture brighter or darker, in stops. One stop doubles the "
               "light.",
       .methods = {"natural"}},
      {.name = "saturation",
       .type = real,
       .default_value = 1.0,
       .maximum = 2,
       .help =
           "For natural: 0 gives grey, 1 keeps the scene's colours, and more makes them stronger.",
       .methods = {"natural"}},
      {.name = "bins",
       .default_value = 1024,
       .minimum = 2,
       .maximum = histogram::max_bins,
       .help = "Bins of the histogram. With course, too few show as bands in the picture."}};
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
      .parameters = parameters(),
      .stages = {"luminance", "reduce", "histogram", "scan", "map"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .awkward_arguments = awkward_arguments,
      .show_stages = show_stages,
      .summarise = summarise,
      .recommended_method = "natural",
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::tonemap
