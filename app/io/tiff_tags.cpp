#include "io/tiff_tags.hpp"

namespace warplens {

int read_tiff_tag(std::string_view block, TiffTag tag) {
  constexpr std::string_view exif_preamble("Exif\0\0", 6);
  if (block.starts_with(exif_preamble)) block.remove_prefix(exif_preamble.size());
  const bool big_endian = block.starts_with("MM");
  const auto number = [&](size_t offset, size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes && offset + bytes <= block.size(); ++i) {
      value = value << 8U | static_cast<uint8_t>(block[offset + (big_endian ? i : bytes - 1 - i)]);
    }
    return value;
  };
  constexpr size_t tiff_magic = 42;
  if (!(big_endian || block.starts_with("II")) || number(2, 2) != tiff_magic) return 0;

  constexpr size_t entry_bytes = 12;
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) == static_cast<size_t>(tag)) return static_cast<int>(number(entry + 8, 2));
  }
  return 0;
}

}  // namespace warplens
