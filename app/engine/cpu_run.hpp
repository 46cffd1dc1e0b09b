#pragma once

#include <optional>

#include "engine/cancel_token.hpp"
#include "engine/request.hpp"
#include "engine/thread_pool.hpp"
#include "engine/timed_run.hpp"

namespace warplens {

/// Runs a CPU version, and times it by the steady clock.
class CpuRun final : public TimedRun {
 public:
  CpuRun(ThreadPool& pool, CancelToken cancel, std::optional<Seconds> limit = {});

  RunTimes time(const Launch& launch) override;
  void stop_if_cancelled() const override;

 private:
  void mark() override;
  void run_tasks(int count, const void* closure, void (*task)(const void*, int)) override;

  ThreadPool* pool_;
  CancelToken cancel_;
  std::optional<Seconds> limit_;
  Clock::time_point start_;
  std::vector<double> stage_ends_;
};

}  // namespace warplens
