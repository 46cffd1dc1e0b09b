// What cs344's homework expects of a header of this name.
#pragma once

#include "utils.h"

class GpuTimer {
 public:
  GpuTimer() {
    for (cudaEvent_t& mark : marks_) checkCudaErrors(cudaEventCreate(&mark));
  }
  GpuTimer(const GpuTimer&) = delete;
  ~GpuTimer() {
    for (cudaEvent_t mark : marks_) cudaEventDestroy(mark);
  }

  void Start() { checkCudaErrors(cudaEventRecord(marks_[0])); }
  void Stop() { checkCudaErrors(cudaEventRecord(marks_[1])); }

  /// In milliseconds.
  float Elapsed() {
    float between = 0;
    checkCudaErrors(cudaEventSynchronize(marks_[1]));
    checkCudaErrors(cudaEventElapsedTime(&between, marks_[0], marks_[1]));
    return between;
  }

 private:
  cudaEvent_t marks_[2] = {};
};
