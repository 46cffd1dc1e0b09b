#pragma once

#include "pipeline/live_video.hpp"

namespace warplens::gui {

/// What a video's recent frames took. The figures change twice a second, so that they can be read.
class FrameStatistics {
 public:
  struct Figures {
    double frames_per_second = 0;  ///< That reached the screen.
    PhaseTimes phases{};           ///< The medians for one frame.
    Seconds display{};
    double kernel_microseconds = 0;
    bool screen_is_too_slow = false;  ///< It took clearly fewer frames than were filtered.
    std::vector<FrameTrace> traces;
  };

  void add(std::vector<FrameTrace> traces, int dropped);
  void add_shown_frame(Seconds display_time, Clock::time_point now);
  /// After a pause, whose time must not count.
  void resume();

  /// Empty until a few frames have been shown.
  [[nodiscard]] const std::optional<Figures>& figures() const { return figures_; }
  [[nodiscard]] int64_t shown() const { return shown_; }
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  std::optional<Figures> figures_;
  int64_t shown_ = 0;
  int64_t dropped_ = 0;
  std::optional<Clock::time_point> since_;
  std::vector<FrameTrace> traces_;
  Samples display_times_;
};

}  // namespace warplens::gui
