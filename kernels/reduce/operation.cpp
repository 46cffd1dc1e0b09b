#include "core/operation.hpp"

#include "core/random_image.hpp"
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
                   .size = [](const Arguments&) { return Size{2, 1}; }}},
      .stages = {"reduce"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::reduce
