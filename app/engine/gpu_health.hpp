// What NVIDIA's management library knows of a GPU. It comes with the driver, so it is looked for at
// run time, and where it is missing nothing is known.
#pragma once

#include <optional>
#include <string>

#include "core/memory.hpp"

namespace warplens {

struct GpuHealth {
  std::string driver;                       ///< "580.178.04".
  unsigned busy_percent = 0;                ///< Over the last second or so, whoever used it.
  unsigned long long throttle_reasons = 0;  ///< NVML's bits.

  /// Why the clocks are held down, if for a reason that spoils a benchmark.
  [[nodiscard]] std::optional<std::string> throttled_by() const;
};

GpuHealth ask_gpu_health(Device gpu);

}  // namespace warplens
