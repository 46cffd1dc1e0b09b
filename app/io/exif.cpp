#include "io/exif.hpp"

#include <algorithm>
#include <string_view>

namespace warplens {

int exif_orientation(std::span<const uint8_t> block) {
  constexpr std::string_view preamble("Exif\0\0", 6);
  if (block.size() >= preamble.size() && std::ranges::equal(block.first(preamble.size()), preamble)) {
    block = block.subspan(preamble.size());
  }
  const bool big_endian = !block.empty() && block[0] == 'M';
  const auto number = [&](size_t offset, size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes && offset + bytes <= block.size(); ++i) {
      value = value << 8U | block[offset + (big_endian ? i : bytes - 1 - i)];
    }
    return value;
  };

  constexpr size_t orientation_tag = 0x0112;
  constexpr size_t entry_bytes = 12;
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) != orientation_tag) continue;
    const size_t orientation = number(entry + 8, 2);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
  }
  return 1;
}

}  // namespace warplens
