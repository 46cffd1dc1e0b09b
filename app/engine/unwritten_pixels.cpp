#include "engine/unwritten_pixels.hpp"

#include <algorithm>
#include <format>
#include <vector>

#include "engine/compare.hpp"

namespace warplens {

std::string find_unwritten_pixels(const Image& output, const std::function<void()>& run_again) {
  const Size size = output.size();
  std::vector<bool> unwritten(size.area(), true);
  const auto count_those_that_hold = [&](uint8_t filling) {
    const Image pixels = output.on(Device::cpu());
    for (int y = 0, index = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x, ++index)
        unwritten[index] = unwritten[index] && holds_only(pixels, x, y, filling);
    }
    return std::count(unwritten.begin(), unwritten.end(), true);
  };

  const uint8_t poison = poison_for(output.format());
  if (count_those_that_hold(poison) == 0) return "";
  constexpr uint8_t black = 0;  // It is what the saved picture will have there.
  output.buffer().fill(black);
  run_again();
  const auto count = count_those_that_hold(black);
  if (count == 0) return "";
  const auto first = std::ranges::find(unwritten, true) - unwritten.begin();
  return std::format("{} of {} pixels {} never written, the first at ({}, {})", count, size.area(),
                     count == 1 ? "was" : "were", first % size.width, first / size.width);
}

}  // namespace warplens
