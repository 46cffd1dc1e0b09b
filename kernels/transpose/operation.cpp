#include "core/operation.hpp"

#include "core/random_image.hpp"
#include "transpose/transpose.hpp"

namespace warplens::transpose {
namespace {

Cost cost(Size size, const Arguments& /*arguments*/) {
  return {.bytes = 8 * static_cast<double>(size.area())};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(
      Job{binding.input.view<const unsigned>(), binding.outputs[0].view<unsigned>()});
}

Operation describe() {
  return {
      .name = "transpose",
      .title = "Transpose",
      .summary = "Swaps rows and columns.",
      .position = 6,
      .outputs = {{.name = "picture",
                   .size = [](Size input,
                              const Arguments&) { return Size{input.height, input.width}; }}},
      .stages = {"transpose"},
      .cost = cost,
      .bind = bind,
      .random_input = random_bits<Format::rgba8>,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::transpose
