#pragma once

#include <cstddef>
#include <functional>

namespace warplens::sim {

size_t usable_cores();

/// Calls `work` on this thread, and on `count - 1` threads that are kept from launch to launch.
/// Those that have not started when this thread's call returns are left out, so a short launch
/// does not wait for them. `work` must not throw, and calls must come one at a time.
void share_among_cores(size_t count, const std::function<void()>& work);

}  // namespace warplens::sim
