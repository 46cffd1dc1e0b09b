// What cs344's homework expects of a header of this name.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>

inline void warplens_check_call(cudaError_t status, const char* call, int line) {
  if (status == cudaSuccess) return;
  throw std::runtime_error("at line " + std::to_string(line) + ", " + call + " gave " +
                           cudaGetErrorName(status) + " (" + cudaGetErrorString(status) + ")");
}

// As in reference_calc.h, these do nothing.
template <class... Arguments>
void checkResultsExact(const Arguments&...) {}
template <class... Arguments>
void checkResultsEps(const Arguments&...) {}

#define checkCudaErrors(call) warplens_check_call(static_cast<cudaError_t>(call), #call, __LINE__)
