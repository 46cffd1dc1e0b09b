// Scan: each output is the sum of all the inputs before it, modulo 2^32.
#pragma once

#include "core/version.hpp"

namespace warplens::scan {

struct Job {
  static constexpr const char* operation = "scan";
  Span<const unsigned> values;
  Span<unsigned> sums;
};

}  // namespace warplens::scan
