#include "engine/stream_hold.hpp"

#include "core/version.hpp"

namespace warplens {
namespace {

constexpr long long timeout_cycles = 30'000'000;

__global__ void wait_for_host(const volatile int* released) {
  const long long start = clock64();
  while (*released == 0 && clock64() - start < timeout_cycles) {
  }
}

int* allocate_flag() {
  void* flag = nullptr;
  check_cuda(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped | cudaHostAllocPortable));
  return static_cast<int*>(flag);
}

}  // namespace

StreamHold::StreamHold() : released_(allocate_flag(), cudaFreeHost) {}

void StreamHold::hold(cudaStream_t stream) {
  *static_cast<volatile int*>(released_.get()) = 0;
  wait_for_host<<<1, 1, 0, stream>>>(released_.get());
  check_cuda(cudaGetLastError());
}

void StreamHold::release() { *static_cast<volatile int*>(released_.get()) = 1; }

}  // namespace warplens
