#pragma once

#include <functional>
#include <string>

#include "core/image.hpp"

namespace warplens {

/// Says which pixels of a filter's output are never written; empty if there are none. The output
/// has been poisoned and then run into. A pixel may equal the poison by chance, so if any does, the
/// output is filled with other bytes and the filter is run again.
std::string find_unwritten_pixels(const Image& output, const std::function<void()>& run_again);

}  // namespace warplens
