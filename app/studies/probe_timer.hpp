#pragma once

#include "engine/gpu_run.hpp"
#include "engine/samples.hpp"

namespace warplens::studies {

/// Times work that is no version, as a version is timed.
class ProbeTimer {
 public:
  explicit ProbeTimer(Device gpu) : run_(gpu) {}

  /// The median, in microseconds, of what `enqueue(stream)` enqueues.
  template <class Enqueue>
  double time(const Enqueue& enqueue) {
    const auto work = [&](Run& run) { enqueue(run.stream); };
    run_.set_method({});
    run_.time(Launch::of(work));
    run_.set_method({.hold_stream = true, .cold_cache = true});
    Samples times;
    for (int sample = 0; sample < 5; ++sample)
      times.values.push_back(run_.time(Launch::of(work)).total);
    return times.median();
  }

 private:
  GpuRun run_;
};

}  // namespace warplens::studies
