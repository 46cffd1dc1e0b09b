#pragma once

#include "core/inspection.hpp"

namespace warplens::tonemap {

std::vector<Slide> show_stages(const Inspection& run);

}  // namespace warplens::tonemap
