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

// The sums wrap at 2^32, which takes over 16 million pixels.
Illustration illustrate(const Image& /*picture*/, const std::vector<Image>& outputs) {
  const Span<const unsigned> sums = outputs[0].span<const unsigned>();
  Plot plot{Plot::Style::line,
            "pixel, row by row",
            "sum of the grey levels before it",
            static_cast<double>(sums.size),
            {}};
  for (int i = 0; i < sums.size; i += divide_up(sums.size, 1000)) plot.values.push_back(sums[i]);
  return {.plot = plot,
          .caption = "The running sum, modulo 2^32, climbs fastest through bright rows"};
}

Illustration show_step(const Inspection& /*run*/, const Words& now, const Words& before) {
  const size_t stride = now.size() <= 1024 ? 1 : now.size() / 256;
  Plot plot{Plot::Style::bars, "element", "partial sum", static_cast<double>(now.size()), {}};
  for (size_t i = 0; i < now.size(); i += stride) {
    plot.values.push_back(now[i]);
    plot.marked.push_back(i < before.size() && now[i] != before[i]);
  }
  return {.plot = plot, .caption = "The partial sums. Amber ones changed in this step"};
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
      .illustrate = illustrate,
      .show_step = show_step,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::scan
