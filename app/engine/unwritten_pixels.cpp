#include "engine/unwritten_pixels.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <vector>

#include "engine/compare.hpp"

namespace warplens {
namespace {

/// Clears the flag of each pixel that holds any other byte. It runs on every frame of a video, and
/// with the size known the loop is vectorised.
template <size_t PixelBytes>
void keep_those_that_hold(const Image& pixels, uint8_t filling, uint8_t* flags) {
  std::array<uint8_t, PixelBytes> filled{};
  filled.fill(filling);
  const auto [width, height] = pixels.size();
  for (int y = 0; y < height; ++y, flags += width) {
    const std::byte* row = pixels.buffer().data() + y * pixels.pitch();
    for (int x = 0; x < width; ++x)
      flags[x] &= uint8_t{std::memcmp(row + x * PixelBytes, filled.data(), PixelBytes) == 0};
  }
}

}  // namespace

std::string find_unwritten_pixels(const Image& output, const std::function<void()>& run_again) {
  const Size size = output.size();
  std::vector<uint8_t> unwritten(size.area(), 1);
  const auto count_those_that_hold = [&](uint8_t filling) {
    const Image pixels = output.on(Device::cpu());
    switch (bytes_per_pixel(pixels.format())) {
      case 1: keep_those_that_hold<1>(pixels, filling, unwritten.data()); break;
      case 4: keep_those_that_hold<4>(pixels, filling, unwritten.data()); break;
      case 8: keep_those_that_hold<8>(pixels, filling, unwritten.data()); break;
      default: keep_those_that_hold<16>(pixels, filling, unwritten.data());
    }
    return std::ranges::count(unwritten, 1);
  };

  const uint8_t poison = poison_for(output.format());
  if (count_those_that_hold(poison) == 0) return "";
  constexpr uint8_t black = 0;  // It is what the saved picture will have there.
  output.buffer().fill(black);
  run_again();
  const auto count = count_those_that_hold(black);
  if (count == 0) return "";
  const auto first = std::ranges::find(unwritten, 1) - unwritten.begin();
  return std::format("{} of {} pixels {} never written, the first at ({}, {})", count, size.area(),
                     count == 1 ? "was" : "were", first % size.width, first / size.width);
}

}  // namespace warplens
