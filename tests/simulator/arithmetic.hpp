// A list of expressions, each written for the device and for the host.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

namespace warplens::test {

/// Read as whatever types an expression wants.
struct Operands {
  uint64_t a;
  uint64_t b;
  uint64_t c;
};

struct Expected {
  std::string expression;
  uint64_t bits;
};

std::vector<Expected> evaluate_on_host(Operands operands);

/// A thread for each set of operands, which writes `count` results.
__global__ void evaluate_on_device(const Operands* operands, uint64_t* results, int count);

}  // namespace warplens::test
