// Small kernels with a fault each, and their mended twins. All take the same arguments.
#pragma once

#include <cuda_runtime.h>

namespace warplens::test {

struct Arrays {
  const int* in;  ///< `count` values, all written.
  int* out;       ///< Room for `count`, never written.
  int count;
};

using TwinKernel = void (*)(Arrays);

struct Twins {
  TwinKernel faulty;
  TwinKernel mended;
};

/// By the name of the kernel.
Twins twins_named(const char* name);

}  // namespace warplens::test
