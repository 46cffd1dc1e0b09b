// Compact: keep what matters and close the gaps, so that later work is dense.
#pragma once

#include "core/version.hpp"

namespace warplens::compact {

struct Job {
  static constexpr const char* operation = "compact";
  Span<const float> values;
  float threshold = 0;
  unsigned* indices =
      nullptr;  ///< Of the values above the threshold, in order. It has room for all.
  unsigned* count = nullptr;
};

}  // namespace warplens::compact
