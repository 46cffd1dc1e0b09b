#include "video/matroska.hpp"

namespace warplens {
namespace {

/// The ids of RFC 9559.
enum class Element : uint32_t {
  ebml = 0x1a45dfa3,
  doc_type = 0x4282,
  segment = 0x18538067,
  info = 0x1549a966,
  timestamp_scale = 0x2ad7b1,
  tracks = 0x1654ae6b,
  track_entry = 0xae,
  track_number = 0xd7,
  track_type = 0x83,
  default_duration = 0x23e383,
  language = 0x22b59c,
  codec_id = 0x86,
  video = 0xe0,
  pixel_width = 0xb0,
  pixel_height = 0xba,
  uncompressed_four_cc = 0x2eb524,
  cluster = 0x1f43b675,
  timestamp = 0xe7,
  block_group = 0xa0,
  block_duration = 0x9b,
  block = 0xa1,
};

std::string big_endian(uint64_t number) {
  std::string bytes(8, '\0');
  for (size_t i = bytes.size(); i-- > 0; number >>= 8U) bytes[i] = static_cast<char>(number);
  return bytes;
}

/// The size always takes eight bytes, of which the first says so.
std::string element_start(Element id, uint64_t size) {
  const std::string name = big_endian(static_cast<uint32_t>(id));
  return name.substr(name.find_first_not_of('\0')) + big_endian(uint64_t{1} << 56U | size);
}

std::string element(Element id, const std::string& content) {
  return element_start(id, content.size()) + content;
}

std::string element(Element id, int64_t number) { return element(id, big_endian(number)); }

}  // namespace

std::string matroska_header(const YuvLayout& layout, std::chrono::nanoseconds usual_duration) {
  using enum Element;
  constexpr uint64_t unknown_size = (uint64_t{1} << 56U) - 1;
  const std::string picture = element(pixel_width, layout.size.width) +
                              element(pixel_height, layout.size.height) +
                              element(uncompressed_four_cc, layout.halves_chroma ? "I420" : "444P");
  const std::string track = element(track_number, 1) + element(track_type, 1) +
                            element(default_duration, usual_duration.count()) +
                            element(language, "und") + element(codec_id, "V_UNCOMPRESSED") +
                            element(video, picture);
  return element(ebml, element(doc_type, "matroska")) + element_start(segment, unknown_size) +
         element(info, element(timestamp_scale, 1)) + element(tracks, element(track_entry, track));
}

std::string matroska_frame_header(std::chrono::nanoseconds time, std::chrono::nanoseconds duration,
                                  size_t frame_bytes) {
  using enum Element;
  // Each of these elements ends in the frame's bytes.
  const auto around = [&](Element id, const std::string& start) {
    return element_start(id, start.size() + frame_bytes) + start;
  };
  const std::string first_track_at_cluster_time{'\x81', 0, 0, 0};
  const std::string group = around(block_group, element(block_duration, duration.count()) +
                                                    around(block, first_track_at_cluster_time));
  return around(cluster, element(timestamp, time.count()) + group);
}

}  // namespace warplens
