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

/// Tells a run to stop, and hears how far it has come. Copies share one state, which any thread may
/// set.
class CancelToken {
 public:
  void cancel() const { cancel_at(Clock::time_point::min()); }
  /// Lets work that is nearly done finish.
  void cancel_at(Clock::time_point deadline) const {
    if (deadline < deadline_->load()) deadline_->store(deadline);
  }
  [[nodiscard]] bool is_cancelled() const { return Clock::now() >= deadline_->load(); }
  void throw_if_cancelled() const {
    if (is_cancelled()) throw Cancelled();
  }

  /// From 0 to 1. Only the simulator tells it.
  [[nodiscard]] double progress() const { return progress_->load(); }
  void set_progress(double share) const { progress_->store(share); }
  /// For a trial, which stops with this run and is no part of its progress.
  [[nodiscard]] CancelToken without_progress() const {
    CancelToken trial;
    trial.deadline_ = deadline_;
    return trial;
  }

 private:
  std::shared_ptr<std::atomic<Clock::time_point>> deadline_ =
      std::make_shared<std::atomic<Clock::time_point>>(Clock::time_point::max());
  std::shared_ptr<std::atomic<double>> progress_ = std::make_shared<std::atomic<double>>(0);
};

}  // namespace warplens
