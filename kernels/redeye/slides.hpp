#pragma once

#include "core/inspection.hpp"

namespace warplens::redeye {

std::vector<Slide> show_stages(const Inspection& run);

}  // namespace warplens::redeye
