#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/version.hpp"

namespace warplens {

/// One run's times in microseconds.
struct RunTimes {
  double total = 0;
  std::vector<std::pair<std::string, double>> stages;
};

/// A Run that can time a version. Only the outermost stages count: a stage's own parts are its
/// business. Each lasts from the end of the one before, so that together they leave no gap.
class TimedRun : public Run {
 public:
  TimedRun(const TimedRun&) = delete;
  TimedRun& operator=(const TimedRun&) = delete;
  virtual ~TimedRun() = default;

  /// Runs `launch` once and waits for it.
  virtual RunTimes time(const Launch& launch) = 0;

  /// Hears the steps that versions show, if it is set.
  std::function<void(const StepShown&)> on_step;

 protected:
  using Run::Run;

  /// Notes the time at which the stage named last ends.
  virtual void mark() = 0;

  void forget_stages() {
    stage_names_.clear();
    depth_ = 0;
  }

  /// `ends` holds the time from the start to each mark.
  [[nodiscard]] RunTimes split(double total, const std::vector<double>& ends) const {
    RunTimes times{.total = total, .stages = {}};
    for (size_t i = 0; i < ends.size(); ++i) {
      times.stages.emplace_back(stage_names_[i], ends[i] - (i > 0 ? ends[i - 1] : 0));
    }
    return times;
  }

 private:
  void begin_stage(const char* name) final;
  void end_stage() final;
  void note_step(const StepShown& step) final {
    if (on_step) on_step(step);
  }

  std::vector<const char*> stage_names_;
  int depth_ = 0;
};

}  // namespace warplens
