#include "core/operation.hpp"

#include <format>

#include "compact/compact.hpp"
#include "core/random_image.hpp"

namespace warplens::compact {
namespace {

// Every value is read. The indices written are counted as for evenly spread values.
Cost cost(Size size, const Arguments& arguments) {
  const auto values = static_cast<double>(size.area());
  return {.bytes = 4 * values * (2 - std::get<double>(arguments.at("threshold"))), .flops = values};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(Job{.values = binding.input.span<const float>(),
                           .threshold = static_cast<float>(binding.argument<double>("threshold")),
                           .indices = binding.outputs[1].span<unsigned>().data,
                           .count = binding.outputs[0].span<unsigned>().data});
}

Image random_input(Size size, uint64_t seed) {
  Random random(seed);
  return generate_image(size, Format::floats, [&] { return random.unit(); });
}

Illustration illustrate(const Image& picture, const std::vector<Image>& outputs) {
  const Span<const unsigned> kept = outputs[1].span<const unsigned>();
  const double share = kept.size / static_cast<double>(picture.size().area());
  return {
      .picture = gather_pixels(picture, kept),
      .caption = std::format("{} pixels ({:.0f}%) are above the threshold, and were moved together",
                             kept.size, 100 * share)};
}

Operation describe() {
  return {
      .name = "compact",
      .title = "Compact",
      .summary = "The indices of the values above a threshold, in order.",
      .role = Operation::Role::primitive,
      .position = 4,
      .input = Format::floats,
      .outputs = {{.name = "count",
                   .format = Format::integers,
                   .size = [](Size, const Arguments&) { return Size{1, 1}; }},
                  {.name = "indices", .format = Format::integers, .counted_by_first = true}},
      .parameters = {{.name = "threshold",
                      .type = Parameter::Type::real,
                      .default_value = 0.5,
                      .maximum = 1,
                      .help = "Values above this are kept. Black is 0 and white is 1."}},
      .stages = {"compact"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .awkward_arguments =
          [] {
            return std::vector<Arguments>{
                {{"threshold", 0.0}}, {{"threshold", 0.999}}, {{"threshold", 1.0}}};
          },
      .illustrate = illustrate,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::compact
