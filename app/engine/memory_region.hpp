#pragma once

#include <cstdint>
#include <string>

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
};

}  // namespace warplens
