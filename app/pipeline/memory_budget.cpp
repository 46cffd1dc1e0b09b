#include "pipeline/memory_budget.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/version.hpp"

namespace warplens {

size_t bytes_in_flight_for(Device device) {
  // More would be no faster: this lets 32 photos of 12 megapixels be in flight.
  constexpr size_t most_bytes = size_t{8} << 30U;
  const auto host = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  size_t bytes = std::min(host / 4, most_bytes);
  // Outside a container with a limit, this file is missing or says "max".
  if (size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    bytes = std::min(bytes, limit / 4);
  if (device.is_local_gpu()) {
    size_t unused = 0;
    size_t all = 0;
    use(device);
    check_cuda(cudaMemGetInfo(&unused, &all));
    bytes = std::min(bytes, unused / 3);
  }
  return bytes;
}

size_t bytes_to_filter(Size size) {
  constexpr size_t bytes_per_pixel_in_flight = 20;
  return bytes_per_pixel_in_flight * size.area();
}

MemoryBudget::Lease MemoryBudget::take(size_t bytes, const CancelToken& cancel) {
  bytes = std::min(bytes, total_);
  {
    std::unique_lock lock(mutex_);
    const auto place = queue_.insert(queue_.end(), bytes);
    // A token cannot wake anybody, so it is looked at now and then.
    while ((place != queue_.begin() || taken_ + bytes > total_) && !cancel.is_cancelled())
      changed_.wait_for(lock, std::chrono::milliseconds(50));
    queue_.erase(place);
    changed_.notify_all();
    cancel.throw_if_cancelled();
    taken_ += bytes;
  }
  return {this, [bytes](MemoryBudget* budget) {
            const std::scoped_lock lock(budget->mutex_);
            budget->taken_ -= bytes;
            budget->changed_.notify_all();
          }};
}

}  // namespace warplens
