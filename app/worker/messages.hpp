// What a worker and its client say to each other. docs/architecture.md has the protocol.
#pragma once

#include <span>

#include "engine/gpus.hpp"
#include "engine/report.hpp"

namespace warplens {

/// Both ends must speak the same. Raise it with any change to what crosses.
inline constexpr uint32_t protocol_version = 7;

/// A worker's first message.
struct Hello {
  std::string release;
  bool is_simulator = false;
  Gpu gpu = {};  ///< Its first, or in `problem` why it has none.
};

struct Cancel {};

struct Progress {
  double share = 0;
};

using Message = std::variant<Hello, Request, Cancel, Progress, Report>;

/// An image in a message. Its pixels follow, unless the other end has them.
struct ImageLabel {
  uint64_t number = 0;  ///< Zero for an empty image.
  bool has_pixels = false;
  Size size = {};
  Format format = Format::rgba8;
  bool transparent = false;
};

struct Envelope {
  Message message;
  std::vector<ImageLabel> labels;  ///< One for each of `images_in(message)`.
};

/// The places that hold a message's images, in a fixed order.
std::vector<Image*> images_in(Message& message);

/// As CBOR, without the images.
std::vector<uint8_t> encode(const Envelope& envelope);
/// Throws Error for bytes that are no message.
Envelope decode(std::span<const uint8_t> bytes);

}  // namespace warplens
