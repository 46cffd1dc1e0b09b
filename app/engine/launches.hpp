#pragma once

#include "engine/gpu_run.hpp"
#include "engine/report.hpp"

namespace warplens {

/// The kernels that `launch` starts, learnt by capturing it in a graph that is never run. Empty
/// where it does something that cannot be captured, as a library may.
std::vector<KernelLaunch> capture_launches(GpuRun& run, const Launch& launch);

}  // namespace warplens
