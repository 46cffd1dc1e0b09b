#pragma once

#include <optional>
#include <string>

#include "core/operation.hpp"
#include "engine/mismatch_pattern.hpp"

namespace warplens {

/// What a checked run's outputs are filled with beforehand. All ones is a NaN as a float, but as a
/// byte it is white, which many pictures hold.
constexpr uint8_t poison_for(Format format) { return format == Format::floats ? 0xff : 0xa5; }

/// Of two host images, byte for byte.
bool are_identical(const Image& one, const Image& other);

struct Mismatch {
  std::string description;
  MismatchPlace place = MismatchPlace::scattered;
  std::optional<Point> first = {};  ///< In reading order.
};

/// How two host images of one shape differ beyond a tolerance; nothing if they agree.
std::optional<Mismatch> find_mismatch(const Image& actual, const Image& expected,
                                      Tolerance tolerance);

}  // namespace warplens
