#pragma once

#include "engine/request.hpp"

namespace warplens {

/// A rough estimate, from the files' headers. Empty if some are not ordinary pictures.
std::optional<Seconds> estimate_cpu_time(const std::vector<Step>& steps,
                                         const std::vector<std::string>& files,
                                         const std::string& layer);

/// Whether this machine has a driver, and the CPU would be done before CUDA has started. This does
/// not start CUDA.
bool is_done_before_cuda_starts(const std::vector<Step>& steps,
                                const std::vector<std::string>& files, const std::string& layer);

}  // namespace warplens
