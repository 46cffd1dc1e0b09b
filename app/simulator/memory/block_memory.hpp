#pragma once

#include "simulator/executor/launch.hpp"
#include "simulator/memory/access.hpp"

namespace warplens::sim {

/// Memory as one block sees it. It owns the shared and local memories.
class BlockMemory {
 public:
  explicit BlockMemory(const Launch& launch);

  /// Fills shared and local memory with rubbish.
  void start_block();

  /// Finds each lane's data, and notes which global bytes have been written. Throws a Fault for
  /// a lane that is out of bounds or misaligned.
  void locate(Access& access);

  [[nodiscard]] const std::vector<std::byte>& shared() const { return shared_; }
  [[nodiscard]] const std::vector<SharedArray>& shared_arrays() const { return shared_arrays_; }
  [[nodiscard]] const DeviceMemory& global() const { return *launch_->memory; }
  /// "byte 8 of the shared array tile", from the start of shared memory.
  [[nodiscard]] std::string describe_shared(size_t offset) const;
  [[nodiscard]] std::string describe_global(uint64_t address) const;

 private:
  /// An allocation, a shared array, or a thread's local memory.
  struct Region {
    uint64_t address = 0;
    size_t bytes = 0;
    std::byte* data = nullptr;
    size_t lane_stride = 0;
    std::byte* written = nullptr;
  };

  Region region_near(const Access& access, uint64_t address);
  void track_writing(Access& access, LaneMask lanes, const Region& region) const;
  [[nodiscard]] std::string name_region(Space space, uint64_t address) const;
  [[noreturn]] void refuse(const Access& access, int lane, const Region& region) const;

  const Launch* launch_;
  std::vector<SharedArray> shared_arrays_;
  std::vector<std::byte> shared_;
  std::vector<std::byte> local_;
  std::vector<std::byte> parameters_;
};

}  // namespace warplens::sim
