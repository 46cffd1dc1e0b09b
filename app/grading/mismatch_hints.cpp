#include "grading/mismatch_hints.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <numeric>

#include "blur/gaussian.hpp"

namespace warplens::homework {
namespace {

using Launches = std::vector<sim::LaunchCounts>;

/// A grey pixel has one channel. Of a colour pixel, the course compares three.
std::span<const uint8_t> channels_at(const Image& picture, int x, int y) {
  const auto* row = reinterpret_cast<const uint8_t*>(picture.buffer().data() + y * picture.pitch());
  const int bytes = bytes_per_pixel(picture.format());
  return {row + x * bytes, static_cast<size_t>(std::min(bytes, 3))};
}

std::vector<Point> wrong_pixels(const Image& actual, const Image& expected) {
  const auto is_near = [](int one, int other) { return std::abs(one - other) <= 1; };
  std::vector<Point> wrong;
  for (int y = 0; y < actual.size().height; ++y) {
    for (int x = 0; x < actual.size().width; ++x) {
      if (!std::ranges::equal(channels_at(actual, x, y), channels_at(expected, x, y), is_near))
        wrong.push_back({x, y});
    }
  }
  return wrong;
}

/// The threads along one axis of a launch, unless they are too few for rounding down to explain.
std::optional<int64_t> threads_along(const sim::LaunchCounts& launch, size_t axis, int64_t count) {
  const int64_t threads = int64_t{launch.grid.at(axis)} * launch.block.at(axis);
  if (threads + launch.block.at(axis) <= count) return {};
  return std::min(threads, count);
}

/// Whether the wrong pixels are those that have no thread. A blur spreads them by its `reach`.
bool are_left_out(const std::vector<Point>& wrong, Size size, int reach, int64_t covered,
                  const auto& has_thread) {
  const auto is_explained = [&](Point pixel) {
    return !has_thread(Point{std::min(pixel.x + reach, size.width - 1),
                             std::min(pixel.y + reach, size.height - 1)});
  };
  const int64_t left_out = size.area() - covered;
  const int64_t wrong_and_left_out = std::ssize(wrong) - std::ranges::count_if(wrong, has_thread);
  // A few may be right by chance.
  return left_out > 0 && 10 * wrong_and_left_out >= 9 * left_out &&
         std::ranges::all_of(wrong, is_explained);
}

bool rounds_down(const sim::LaunchCounts& launch, const std::vector<Point>& wrong, Size size,
                 int reach) {
  for (const size_t axis : {0, 1}) {  // Some solutions give x to the rows.
    const std::optional<int64_t> columns = threads_along(launch, axis, size.width);
    const std::optional<int64_t> rows = threads_along(launch, 1 - axis, size.height);
    if (!columns || !rows) continue;
    const auto has_thread = [across = *columns, down = *rows](Point pixel) {
      return pixel.x < across && pixel.y < down;
    };
    if (are_left_out(wrong, size, reach, *columns * *rows, has_thread)) return true;
  }
  const int64_t threads = threads_along(launch, 0, size.area()).value_or(size.area());
  return are_left_out(wrong, size, reach, threads, [&](Point pixel) {
    return int64_t{pixel.y} * size.width + pixel.x < threads;
  });
}

std::string rounding_hint(const sim::LaunchCounts& launch, const char* things) {
  return std::format(
      "The grid of {0} rounds down, so the last {1} have no thread: n {1} need "
      "(n + block - 1) / block blocks.",
      launch.kernel, things);
}

/// One pass of a separable blur over a plane of bytes.
std::vector<uint8_t> truncating_pass(const std::vector<uint8_t>& plane, Size size,
                                     const std::vector<float>& weights, bool is_across) {
  const int radius = static_cast<int>(weights.size()) / 2;
  std::vector<uint8_t> blurred(plane.size());
  for (int i = 0; i < size.area(); ++i) {
    float sum = 0;
    for (int d = -radius; d <= radius; ++d) {
      const int x = std::clamp(i % size.width + (is_across ? d : 0), 0, size.width - 1);
      const int y = std::clamp(i / size.width + (is_across ? 0 : d), 0, size.height - 1);
      sum += weights[d + radius] * static_cast<float>(plane[y * size.width + x]);
    }
    blurred[i] = static_cast<uint8_t>(sum);
  }
  return blurred;
}

std::vector<uint8_t> plane_of(const Image& picture, size_t channel) {
  std::vector<uint8_t> plane;
  for (int y = 0; y < picture.size().height; ++y) {
    for (int x = 0; x < picture.size().width; ++x)
      plane.push_back(channels_at(picture, x, y)[channel]);
  }
  return plane;
}

/// Many mistakes make a blur a little too dark, so this one is made here and compared.
bool truncates_twice(const StepReport& report, int radius) {
  const std::vector<float> weights =
      blur::gaussian(radius, std::get<double>(report.step.arguments.at("sigma")));
  const Image input = report.input.on(Device::cpu());
  const Size size = input.size();
  for (const bool starts_across : {true, false}) {
    int64_t equal = 0;
    for (const size_t channel : {0, 1, 2}) {
      const std::vector<uint8_t> twice =
          truncating_pass(truncating_pass(plane_of(input, channel), size, weights, starts_across),
                          size, weights, !starts_across);
      const std::vector<uint8_t> actual = plane_of(report.outputs[0], channel);
      equal += std::transform_reduce(twice.begin(), twice.end(), actual.begin(), int64_t{0},
                                     std::plus(), std::equal_to());
    }
    if (100 * equal >= 99 * 3 * size.area()) return true;
  }
  return false;
}

std::string hint_on_blur(const StepReport& report, const std::vector<Point>& wrong, int radius,
                         const Launches& launches) {
  const Size size = report.outputs[0].size();
  const auto reaches_outside = [&](Point pixel) {
    return std::min({pixel.x, pixel.y, size.width - 1 - pixel.x, size.height - 1 - pixel.y}) <
           radius;
  };
  if (std::ranges::all_of(wrong, reaches_outside)) {
    return "They are wrong only where the filter reaches outside the image. There, take the "
           "nearest pixel inside it.";
  }
  const auto uses_shared_memory = [](const auto& each) { return each.total.shared_requests > 0; };
  if (report.verdict.place == MismatchPlace::tile_seams &&
      std::ranges::any_of(launches, uses_shared_memory))
    return "A block may lack the pixels around its tile.";
  if (truncates_twice(report, radius)) {
    return "This is the result of two passes that each truncate to a byte. Keep what lies between "
           "them in floats.";
  }
  return "";
}

std::string hint_on_picture(const StepReport& report, const Launches& launches) {
  const Image& actual = report.outputs[0];
  const std::vector<Point> wrong = wrong_pixels(actual, report.verdict.reference);
  if (wrong.empty()) return "";
  const bool is_blur = report.step.operation == "blur";
  const int radius = is_blur ? std::get<int>(report.step.arguments.at("radius")) : 0;
  for (const sim::LaunchCounts& launch : launches) {
    if (rounds_down(launch, wrong, actual.size(), radius)) return rounding_hint(launch, "pixels");
  }
  const auto is_zero = [&](Point pixel) {
    return std::ranges::max(channels_at(actual, pixel.x, pixel.y)) == 0;
  };
  if (std::ranges::all_of(wrong, is_zero))
    return "Every wrong pixel is 0, as it was before the call.";
  return is_blur ? hint_on_blur(report, wrong, radius, launches) : "";
}

std::string hint_on_counts(const StepReport& report, const Launches& launches) {
  const Span<const unsigned> counts = report.outputs[0].span<const unsigned>();
  const int64_t counted = std::accumulate(counts.begin(), counts.end(), int64_t{0});
  const int64_t values = report.input.size().area();
  for (const sim::LaunchCounts& launch : launches) {
    if (counted < values && threads_along(launch, 0, values) == counted)
      return rounding_hint(launch, "values");
  }
  return "";
}

}  // namespace

std::string hint_on_mismatch(const StepReport& report, const Launches& launches) {
  if (report.verdict.state != Verdict::State::differs) return "";
  const std::string& operation = report.step.operation;
  if (operation == "grey" || operation == "blur") return hint_on_picture(report, launches);
  if (operation == "histogram") return hint_on_counts(report, launches);
  if (operation == "sort" && report.verdict.wrong_output > 0) {
    return "The keys are in order and their positions are not: move them along, and keep equal "
           "keys in their order.";
  }
  return "";
}

}  // namespace warplens::homework
