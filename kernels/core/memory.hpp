// Blocks of host or GPU memory.
//
// All GPU work goes to the calling thread's own stream, so it runs in the order of the calls. A
// thread synchronises before it hands memory to another.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warplens {

/// Where memory lies and work runs: the host, or one GPU. Work can also be sent to the simulator,
/// whose memory lies in another process.
struct Device {
  int ordinal = -1;

  static constexpr Device cpu() { return {}; }
  static constexpr Device gpu(int ordinal) { return {ordinal}; }
  static constexpr Device simulator() { return {-2}; }
  /// A GPU on another host. No memory lies there, as far as this process knows.
  static constexpr Device remote(int number) { return {1000 + number}; }
  [[nodiscard]] constexpr bool is_remote() const { return ordinal >= remote(0).ordinal; }
  [[nodiscard]] constexpr bool is_gpu() const { return ordinal >= 0; }
  [[nodiscard]] constexpr bool is_simulator() const { return ordinal == simulator().ordinal; }
  [[nodiscard]] constexpr bool runs_cuda() const { return is_gpu() || is_simulator(); }
  auto operator<=>(const Device&) const = default;
};

/// Makes `device` the calling thread's, and gives its stream there. Null for the CPU.
cudaStream_t use(Device device);

/// Waits for the calling thread's work on `device`.
void synchronise(Device device);

/// A shared handle to uninitialised memory.
class Buffer {
 public:
  Buffer() = default;
  Buffer(size_t bytes, Device device);

  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] Device device() const { return device_; }

  /// The same memory, cut short.
  [[nodiscard]] Buffer first(size_t bytes) const {
    Buffer part = *this;
    part.bytes_ = bytes;
    return part;
  }

  void fill(uint8_t value) const;
  /// Copies `bytes()` bytes from `source`, which lies on `source_device`.
  void copy_from(const void* source, Device source_device) const;

 private:
  std::shared_ptr<std::byte> memory_;
  size_t bytes_ = 0;
  Device device_;
};

}  // namespace warplens
