#include "gui/state/timing_history.hpp"

#include <algorithm>

namespace warplens::gui {
namespace {

void append(Samples& samples, double value) {
  samples.values.push_back(value);
  if (samples.values.size() > TimingHistory::length) samples.values.erase(samples.values.begin());
}

}  // namespace

void TimingHistory::add(const StepReport& report, double display_microseconds, bool fresh) {
  if (fresh) {
    total_ = {};
    stages_.clear();
  }
  append(total_, report.total.median());
  for (const StageTime& stage : report.before) add_stage(stage.name, false, stage.times.median());
  for (const StageTime& stage : report.stages) add_stage(stage.name, true, stage.times.median());
  for (const StageTime& stage : report.after) add_stage(stage.name, false, stage.times.median());
  if (display_microseconds > 0) add_stage("display", false, display_microseconds);

  const bool same_work = !trace_.empty() && traced_input_ == report.source.id() &&
                         trace_.back().version->operation == report.step.operation;
  if (!same_work) trace_.clear();
  traced_input_ = report.source.id();
  trace_.push_back({&report.version(), report.total.median()});
  if (trace_.size() > length) trace_.pop_front();
}

void TimingHistory::add_stage(const std::string& name, bool is_kernel, double microseconds) {
  auto stage = std::ranges::find(stages_, name, &Stage::name);
  if (stage == stages_.end()) stage = stages_.insert(stage, {name, is_kernel, {}});
  append(stage->times, microseconds);
}

}  // namespace warplens::gui
