#pragma once

#include <deque>

#include "engine/report.hpp"

namespace warplens::gui {

/// The times of recent runs. The statistics are of the current settings alone, while the trace
/// goes on across a change of version, which is where a class sees the step.
class TimingHistory {
 public:
  static constexpr size_t length = 120;

  struct Stage {
    std::string name;
    bool is_kernel = false;
    Samples times;
  };

  struct Point {
    const Version* version = nullptr;
    double microseconds = 0;
  };

  /// `fresh` says that the settings differ from those of the run before.
  void add(const StepReport& report, double display_microseconds, bool fresh);

  [[nodiscard]] const Samples& total() const { return total_; }
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  [[nodiscard]] const std::deque<Point>& trace() const { return trace_; }

 private:
  void add_stage(const std::string& name, bool is_kernel, double microseconds);

  Samples total_;
  std::vector<Stage> stages_;
  std::deque<Point> trace_;
  uint64_t traced_input_ = 0;
};

}  // namespace warplens::gui
