#include "simulator/executor/helper_threads.hpp"

#include <sched.h>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace warplens::sim {
namespace {

class HelperThreads {
 public:
  void share(size_t count, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    for (; threads_ + 1 < count; ++threads_) std::thread([this] { serve(); }).detach();
    work_ = &work;
    unstarted_ = count - 1;
    lock.unlock();
    has_work_.notify_all();
    work();
    lock.lock();
    unstarted_ = 0;
    has_finished_.wait(lock, [&] { return working_ == 0; });
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);;) {
      has_work_.wait(lock, [&] { return unstarted_ > 0; });
      --unstarted_;
      ++working_;
      lock.unlock();
      (*work_)();
      lock.lock();
      if (--working_ == 0) has_finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  const std::function<void()>* work_ = nullptr;
  size_t threads_ = 0;
  size_t unstarted_ = 0;
  size_t working_ = 0;
};

}  // namespace

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void share_among_cores(size_t count, const std::function<void()>& work) {
  static auto* const helpers = new HelperThreads;  // Its threads end with the process.
  if (count > 1) {
    helpers->share(count, work);
  } else {
    work();
  }
}

}  // namespace warplens::sim
