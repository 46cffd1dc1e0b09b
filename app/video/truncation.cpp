#include "video/truncation.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>
#include <string>

namespace warplens {
namespace {

/// Fewer than `count` at the end of the file.
std::string bytes_at(std::ifstream& file, uint64_t offset, size_t count) {
  std::string bytes(count, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset))
      .read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(file.gcount());
  return bytes;
}

uint64_t little_endian(std::string_view bytes) {
  return std::accumulate(bytes.rbegin(), bytes.rend(), uint64_t{0},
                         [](uint64_t number, uint8_t byte) { return number << 8U | byte; });
}

uint64_t big_endian(std::string bytes) {
  std::ranges::reverse(bytes);
  return little_endian(bytes);
}

/// A file is a row of boxes. Some cameras add data of their own after the last one.
bool is_mp4_cut(std::ifstream& file, uint64_t size) {
  for (uint64_t start = 0; start < size;) {
    uint64_t length = big_endian(bytes_at(file, start, 4));
    if (length == 1) length = big_endian(bytes_at(file, start + 8, 8));
    const std::string kind = bytes_at(file, start + 4, 4);
    if (length > size - start) return kind == "mdat" || kind == "moof";
    if (length < 8) return false;  // Zero means that it runs to the end.
    start += length;
  }
  return false;
}

/// A file is one or more RIFF chunks. One that was written to a pipe leaves the size open.
bool is_avi_cut(std::ifstream& file, uint64_t size) {
  uint64_t end = 0;
  while (bytes_at(file, end, 4) == "RIFF") {
    const uint64_t length = little_endian(bytes_at(file, end + 4, 4));
    if (length == UINT32_MAX) return false;
    end += 8 + length;
  }
  return end > size;
}

/// The File Properties object gives the size.
bool is_asf_cut(std::ifstream& file, uint64_t size) {
  constexpr size_t size_offset = 40;
  const size_t properties = bytes_at(file, 0, 1U << 20U).find("\xa1\xdc\xab\x8c\x47\xa9\xcf\x11");
  return properties != std::string::npos &&
         little_endian(bytes_at(file, properties + size_offset, 8)) > size;
}

/// The last page is whole, and is marked as the end of a stream.
bool is_ogg_cut(std::ifstream& file, uint64_t size) {
  constexpr uint64_t longest_page = 65307;
  constexpr size_t header = 27;
  const std::string tail = bytes_at(file, size - std::min(size, longest_page), longest_page);
  const size_t start = tail.rfind(std::string_view("OggS\0", 5));
  if (start == std::string::npos || tail.size() - start < header) return true;
  const std::string page = tail.substr(start);
  const std::string lengths = page.substr(header, static_cast<uint8_t>(page[header - 1]));
  const size_t end = std::accumulate(lengths.begin(), lengths.end(), header + lengths.size(),
                                     [](size_t sum, uint8_t length) { return sum + length; });
  return end > page.size() || (static_cast<uint8_t>(page[5]) & 4U) == 0;
}

}  // namespace

bool is_cut_short(const std::filesystem::path& path, std::string_view format) {
  std::ifstream file(path, std::ios::binary);
  const uint64_t size = file_size(path);
  if (format.starts_with("mov,")) return is_mp4_cut(file, size);
  if (format == "avi") return is_avi_cut(file, size);
  if (format == "asf") return is_asf_cut(file, size);
  if (format == "ogg") return is_ogg_cut(file, size);
  // Its packets have one of three sizes.
  return format == "mpegts" && size % 188 != 0 && size % 192 != 0 && size % 204 != 0;
}

bool ends_in_zeros(const std::filesystem::path& path) {
  constexpr uint64_t count = 4096;
  std::ifstream file(path, std::ios::binary);
  return bytes_at(file, std::max(file_size(path), count) - count, count) ==
         std::string(count, '\0');
}

}  // namespace warplens
