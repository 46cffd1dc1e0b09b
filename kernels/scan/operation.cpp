#include "core/operation.hpp"

#include "core/random_image.hpp"
#include "scan/scan.hpp"

namespace warplens::scan {
namespace {

Cost cost(Size size, const Arguments& /*arguments*/) {
  const auto values = static_cast<double>(size.area());
  return {.bytes = 8 * values, .flops = values};
}

Launch bind(const Binding& binding, Setup& setup) {
  return setup.prepare(
      Job{binding.input.span<const unsigned>(), binding.outputs[0].span<unsigned>()});
}

Operation describe() {
  return {
      .name = "scan",
      .title = "Scan",
      .summary = "The exclusive prefix sum of 32-bit integers.",
      .role = Operation::Role::primitive,
      .position = 3,
      .input = Format::integers,
      .outputs = {{.name = "sums", .format = Format::integers}},
      .stages = {"scan"},
      .cost = cost,
      .bind = bind,
      .random_input = random_bits<Format::integers>,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::scan
