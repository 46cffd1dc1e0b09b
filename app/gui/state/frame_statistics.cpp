#include "gui/state/frame_statistics.hpp"

#include <algorithm>
#include <utility>

namespace warplens::gui {

void FrameStatistics::add(std::vector<FrameTrace> traces, int dropped) {
  std::ranges::move(traces, std::back_inserter(traces_));
  dropped_ += dropped;
}

void FrameStatistics::resume() {
  since_.reset();
  traces_.clear();
  display_times_ = {};
}

void FrameStatistics::add_shown_frame(Seconds display_time, Clock::time_point now) {
  constexpr Seconds period{0.5};
  ++shown_;
  if (!since_) {
    since_ = now;
    return;
  }
  display_times_.values.push_back(display_time.count());
  const Seconds passed = now - *since_;
  if (passed < period || traces_.empty()) return;

  std::array<Samples, phase_names.size()> phases;
  Samples kernels;
  for (const FrameTrace& trace : traces_) {
    PhaseTimes times{};
    trace.log.add_to(times);
    for (size_t i = 0; i < times.size(); ++i) phases.at(i).values.push_back(times.at(i).count());
    kernels.values.push_back(trace.kernel_microseconds);
  }
  Figures figures{
      .frames_per_second = static_cast<double>(display_times_.values.size()) / passed.count(),
      .display = Seconds(display_times_.median()),
      .kernel_microseconds = kernels.median(),
      .screen_is_too_slow = 5 * (display_times_.values.size() + 1) < 4 * traces_.size(),
      .traces = std::exchange(traces_, {})};
  std::ranges::transform(phases, figures.phases.begin(),
                         [](const Samples& each) { return Seconds(each.median()); });
  figures_ = std::move(figures);
  since_ = now;
  display_times_ = {};
}

}  // namespace warplens::gui
