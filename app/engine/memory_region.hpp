#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>
#include <vector>

namespace warplens {

/// One of a step's buffers, by its addresses on the device.
struct MemoryRegion {
  std::string name;
  bool is_output = false;
  uint64_t address = 0;
  size_t bytes = 0;
  // Zero unless it is an image.
  size_t pitch = 0;
  int element_bytes = 0;
  int width = 0;

  [[nodiscard]] int height() const { return pitch == 0 ? 0 : static_cast<int>(bytes / pitch); }
};

/// The one whose pixels are mapped to blocks: the last output with the shape of the input, upright
/// or transposed, or else the input, which comes first.
inline const MemoryRegion& mapped_region(const std::vector<MemoryRegion>& regions) {
  const auto shape = [](const MemoryRegion& region) {
    return std::minmax({region.width, region.height()});
  };
  for (const MemoryRegion& region : regions | std::views::reverse) {
    if (region.is_output && shape(region) == shape(regions[0])) return region;
  }
  return regions.at(0);
}

}  // namespace warplens
