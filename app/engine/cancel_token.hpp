#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "core/errors.hpp"

namespace warplens {

using Clock = std::chrono::steady_clock;

inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

/// Copies share one state, which any thread may set.
class CancelToken {
 public:
  void cancel() const { cancel_at(Clock::time_point::min()); }
  /// Lets work that is nearly done finish.
  void cancel_at(Clock::time_point deadline) const {
    if (deadline < deadline_->load()) deadline_->store(deadline);
  }
  void throw_if_cancelled() const {
    if (Clock::now() >= deadline_->load()) throw Cancelled();
  }

 private:
  std::shared_ptr<std::atomic<Clock::time_point>> deadline_ =
      std::make_shared<std::atomic<Clock::time_point>>(Clock::time_point::max());
};

}  // namespace warplens
