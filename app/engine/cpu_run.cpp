#include "engine/cpu_run.hpp"

#include <format>

namespace warplens {

CpuRun::CpuRun(ThreadPool& pool, CancelToken cancel, std::optional<Seconds> limit)
    : TimedRun(nullptr), pool_(&pool), cancel_(std::move(cancel)), limit_(limit) {}

RunTimes CpuRun::time(const Launch& launch) {
  forget_stages();
  stage_ends_.clear();
  start_ = Clock::now();
  launch(*this);
  return split(microseconds_since(start_), stage_ends_);
}

void CpuRun::stop_if_cancelled() const {
  cancel_.throw_if_cancelled();
  if (limit_ && Clock::now() - start_ > *limit_) {
    throw Declined(std::format("it takes over {:g} s at this size", limit_->count()));
  }
}

void CpuRun::mark() { stage_ends_.push_back(microseconds_since(start_)); }

void CpuRun::run_tasks(int count, const void* closure, void (*task)(const void*, int)) {
  pool_->run(count, [&](int index) {
    stop_if_cancelled();
    task(closure, index);
  });
}

}  // namespace warplens
