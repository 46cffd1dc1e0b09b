#include "core/version.hpp"

#include <algorithm>
#include <filesystem>
#include <format>

#include "core/errors.hpp"

namespace warplens {
namespace {

int multiprocessors() {
  int device = 0;
  int count = 0;
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

}  // namespace

void check_cuda(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for this error.
  const std::filesystem::path path(file);
  throw Error(std::format("CUDA: {} ({} at {}/{}:{})", cudaGetErrorString(status),
                          cudaGetErrorName(status), path.parent_path().filename().string(),
                          path.filename().string(), line));
}

void decline(const char* reason) { throw Declined(reason); }

void decline_if_slow(double threads, double instructions_each) {
  // A multiprocessor runs some 64 threads' instructions a cycle, but one thread waits about 16
  // cycles for each of its own.
  constexpr double cycles_a_second = 1.5e9;
  const double cycles = instructions_each * std::max(threads / (64.0 * multiprocessors()), 16.0);
  if (cycles < 0.5 * cycles_a_second) return;
  throw Declined(std::format("at this size it would hold the GPU for about {:.1f} s",
                             cycles / cycles_a_second));
}

dim3 block_2d(int threads) { return threads % 32 == 0 ? dim3(32, threads / 32) : dim3(threads); }

dim3 grid_2d(int width, int height, dim3 block) {
  const int rows = divide_up(height, static_cast<int>(block.y));
  if (rows > 65535) decline("the image needs more than the 65,535 rows of blocks that a grid has");
  return {static_cast<unsigned>(divide_up(width, static_cast<int>(block.x))),
          static_cast<unsigned>(rows)};
}

int resident_blocks(const void* kernel, int threads, size_t shared_bytes) {
  int blocks_each = 0;
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, threads, shared_bytes));
  return multiprocessors() * blocks_each;
}

}  // namespace warplens
