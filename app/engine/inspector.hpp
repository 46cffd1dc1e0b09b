#pragma once

#include "engine/report.hpp"
#include "engine/step_setup.hpp"
#include "engine/timed_run.hpp"

namespace warplens {

/// Turns what lies inside one step into slides, by the operation's own drawing.
class Inspector {
 public:
  /// `source` is the step's, on any device.
  Inspector(const Step& step, const Image& source, Device device);

  /// Draws a step at once, since all of them would not fit in memory.
  void note_step(const StepShown& step);
  /// The states of a followed block's first shared array, as steps.
  void note_barriers(const sim::Trace& trace);
  void note_stages(const StepSetup& setup, const std::vector<Image>& outputs);

  Inside inside;

 private:
  void add_step(std::string title, Words words);

  const Operation* operation_;
  Device device_;
  Inspection inspection_;
  Words step_before_;
};

}  // namespace warplens
