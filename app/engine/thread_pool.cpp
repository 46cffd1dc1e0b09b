#include "engine/thread_pool.hpp"

#include <sched.h>

#include <utility>

namespace warplens {

int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) {
    helpers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
}

void ThreadPool::run(int count, const std::function<void(int)>& task) {
  if (count == 1) {
    task(0);
    return;
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  busy_helpers_ = helpers_.size();
  ++job_number_;
  lock.unlock();
  job_posted_.notify_all();
  take_tasks();
  lock.lock();
  helper_done_.wait(lock, [this] { return busy_helpers_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(const std::stop_token& stop) {
  uint64_t served = 0;
  std::unique_lock lock(mutex_);
  while (job_posted_.wait(lock, stop, [&] { return job_number_ != served; })) {
    served = job_number_;
    lock.unlock();
    take_tasks();
    lock.lock();
    if (--busy_helpers_ == 0) helper_done_.notify_one();
  }
}

void ThreadPool::take_tasks() {
  try {
    for (int index = next_++; index < count_; index = next_++) (*task_)(index);
  } catch (...) {
    next_ = count_;
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
  }
}

}  // namespace warplens
