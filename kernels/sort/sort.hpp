// Sort: key-value pairs by rising key. It is stable: equal keys keep their order.
#pragma once

#include "core/version.hpp"

namespace warplens::sort {

template <class Word>
struct Pairs {
  Word* keys = nullptr;
  Word* values = nullptr;

  [[nodiscard]] Pairs<const Word> read_only() const { return {keys, values}; }
};

struct Job {
  static constexpr const char* operation = "sort";
  int count = 0;
  Pairs<const unsigned> input;
  Pairs<unsigned> output;
};

inline Pairs<unsigned> scratch_pairs(Setup& setup, int count) {
  return {setup.scratch<unsigned>(count).data, setup.scratch<unsigned>(count).data};
}

/// The buffers of a radix sort with an even number of passes. They take turns so that the first
/// pass reads the job's input and the last one writes its output.
class PassBuffers {
 public:
  PassBuffers(const Job& job, Setup& setup) : job_(job), spare_(scratch_pairs(setup, job.count)) {}

  [[nodiscard]] Pairs<unsigned> to(int pass) const { return pass % 2 == 0 ? spare_ : job_.output; }
  [[nodiscard]] Pairs<const unsigned> from(int pass) const {
    return pass == 0 ? job_.input : to(pass - 1).read_only();
  }

  /// For the window, once this pass is enqueued.
  void show(Run& run, int pass, int passes) const {
    if (pass == 0)
      run.show_step("pass", 0, passes, Span<const unsigned>{job_.input.values, job_.count});
    run.show_step("pass", pass + 1, passes, Span<unsigned>{to(pass).values, job_.count});
  }

 private:
  Job job_;
  Pairs<unsigned> spare_;
};

}  // namespace warplens::sort
