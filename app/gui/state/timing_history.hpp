#pragma once

#include <deque>

#include "engine/report.hpp"

namespace warplens::gui {

/// The times of recent runs. The statistics are of the current settings alone, while the trace
/// goes on across a change of version, which is where a class sees the step.
class TimingHistory {
 public:
  static constexpr size_t length = 120;

  /// A version's stage; or in a chain, a whole step; or something that carries the picture.
  struct Stage {
    std::string name;
    const Version* version = nullptr;  ///< Null for what carries the picture.
    size_t step = 0;
    Samples times = {};
  };

  struct Point {
    std::string versions;
    std::string origin;
    Version::Kind kind = Version::Kind::cpu;
    double microseconds = 0;
    Step own = {};  ///< The version and revision of the user's own among them, if there is one.
  };

  /// `fresh` says that the settings differ from those of the run before.
  void add(const Image& input, const std::vector<StepReport>& run, double display_microseconds,
           bool fresh);

  /// Of the versions' own stages.
  [[nodiscard]] const Samples& total() const { return total_; }
  [[nodiscard]] const Samples& of_step(size_t index) const { return steps_.at(index); }
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  [[nodiscard]] const std::deque<Point>& trace() const { return trace_; }

 private:
  void add_stages(const std::vector<StepReport>& run, double display_microseconds);

  Samples total_;
  std::vector<Samples> steps_;
  std::vector<Stage> stages_;
  std::deque<Point> trace_;
  std::string traced_work_;
};

}  // namespace warplens::gui
