#pragma once

#include "core/operation.hpp"

namespace warplens::redeye {

/// Reads the output "eyes", wherever it lies.
std::vector<Eye> eyes_in(const Image& output);

std::vector<Slide> show_stages(const Inspection& run);

}  // namespace warplens::redeye
