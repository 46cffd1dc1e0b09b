#include "core/operation.hpp"

#include "blur/gaussian.hpp"
#include "blur/serial_rows.hpp"
#include "core/random_image.hpp"

namespace warplens::blur {
namespace {

Cost cost(Size size, const Arguments& arguments) {
  const auto pixels = static_cast<double>(size.area());
  const int taps = 2 * std::get<int>(arguments.at("radius")) + 1;
  return {.bytes = 8 * pixels, .flops = 2 * 2 * 4 * taps * pixels};
}

Job make_job(const Binding& binding, Setup& setup) {
  const int radius = binding.argument<int>("radius");
  const int taps = 2 * radius + 1;
  const auto& line =
      setup.keep<std::vector<float>>(gaussian(radius, binding.argument<double>("sigma")));
  auto& square = setup.keep<std::vector<float>>();
  for (const float down : line) {
    for (const float across : line) square.push_back(down * across);
  }
  return {.input = binding.input.view<const uchar4>(),
          .output = binding.outputs[0].view<uchar4>(),
          .radius = radius,
          .weights = {line.data(), taps},
          .weights_2d = {square.data(), taps * taps}};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(make_job(binding, setup));
}

// Whole rows, a prime number apart so that they fall on every row of any version's tiles.
Launch bind_sampled_reference(const Binding& binding, const std::vector<Image>& actual,
                              Setup& setup) {
  binding.outputs[0].buffer().copy_from(actual[0].buffer().data(), Device::cpu());
  return prepare_serial_rows(make_job(binding, setup), 13, setup);
}

std::vector<Arguments> awkward_arguments() {
  return {{{"radius", 0}},
          {{"radius", 1}, {"sigma", 0.1}},
          {{"radius", 7}, {"sigma", 100.0}},
          {{"radius", 9}, {"sigma", 5.0}},
          {{"radius", 32}, {"sigma", 16.0}},
          {{"radius", 41}, {"sigma", 30.0}},
          {{"radius", max_radius}, {"sigma", 40.0}}};
}

std::vector<Slide> show_stages(const Inspection& run) {
  if (!run.exposed.contains("across")) return {};
  const Size size = run.picture.size();
  const auto across = view_as<float4>(run.exposed.at("across"));
  const Image half_done = draw_slide(size, slide_step(size), [&](int x, int y) -> uchar4 {
    const float4 sum = across[y * size.width + x];
    return {to_byte(sum.x), to_byte(sum.y), to_byte(sum.z), 255};
  });
  return {{"across",
           {.picture = half_done, .caption = "Blurred along its rows only, and kept as floats"}},
          {"down", {.picture = run.outputs[0], .caption = "That, blurred down its columns"}}};
}

Operation describe() {
  return {
      .name = "blur",
      .title = "Blur",
      .summary = "A Gaussian blur: each pixel becomes a weighted sum of those around it.",
      .position = 2,
      .alpha = Operation::Alpha::premultiply,
      .outputs = {{.name = "picture", .tolerance = {.difference = 1}}},
      .parameters = {{.name = "radius",
                      .default_value = 4,
                      .maximum = max_radius,
                      .help = "How many pixels the stencil reaches to each side. More take longer.",
                      .is_distance = true},
                     {.name = "sigma",
                      .type = Parameter::Type::real,
                      .default_value = 2.0,
                      .minimum = 0.1,
                      .maximum = 100,
                      .help = "The Gaussian's width in pixels. Half the radius is a good value.",
                      .is_distance = true}},
      .stages = {"blur"},
      .cost = cost,
      .bind = bind,
      .random_input = random_bits<Format::rgba8>,
      .awkward_arguments = awkward_arguments,
      .bind_sampled_reference = bind_sampled_reference,
      .show_stages = show_stages,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::blur
