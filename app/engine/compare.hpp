#pragma once

#include <optional>
#include <string>

#include "core/operation.hpp"

namespace warplens {

/// How two host images of one shape differ beyond a tolerance, in words; nothing if they agree.
std::optional<std::string> find_mismatch(const Image& actual, const Image& expected,
                                         Tolerance tolerance);

}  // namespace warplens
