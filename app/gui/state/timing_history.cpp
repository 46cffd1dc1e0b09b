#include "gui/state/timing_history.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "gui/state/descriptions.hpp"

namespace warplens::gui {
namespace {

void append(Samples& samples, double value) {
  samples.values.push_back(value);
  if (samples.values.size() > TimingHistory::length) samples.values.erase(samples.values.begin());
}

}  // namespace

void TimingHistory::add(const Image& input, const std::vector<StepReport>& run,
                        double display_microseconds, bool fresh) {
  if (fresh) {
    total_ = {};
    steps_.assign(run.size(), {});
    stages_.clear();
  }
  Point point{"", describe_origin(run), run.back().version().kind};
  std::string work = std::to_string(input.id());
  for (size_t i = 0; i < run.size(); ++i) {
    append(steps_.at(i), run[i].total.median());
    point.microseconds += run[i].total.median();
    point.versions += (i == 0 ? "" : " → ") + run[i].step.version;
    if (run[i].step.revision != 0)
      point.own = {
          .operation = {}, .version = run[i].step.version, .revision = run[i].step.revision};
    work += ' ' + run[i].step.operation;
  }
  append(total_, point.microseconds);
  add_stages(run, display_microseconds);

  if (std::exchange(traced_work_, work) != work) trace_.clear();
  trace_.push_back(point);
  if (trace_.size() > length) trace_.pop_front();
}

void TimingHistory::add_stages(const std::vector<StepReport>& run, double display_microseconds) {
  const auto add_stage = [&](const Stage& wanted, double microseconds) {
    auto stage = std::ranges::find_if(stages_, [&](const Stage& each) {
      return each.name == wanted.name && each.step == wanted.step;
    });
    if (stage == stages_.end()) stage = stages_.insert(stage, wanted);
    append(stage->times, microseconds);
  };
  for (size_t i = 0; i < run.size(); ++i) {
    const auto add_all = [&](const std::vector<StageTime>& stages, const Version* version) {
      for (const StageTime& stage : stages)
        add_stage({stage.name, version, i}, stage.times.median());
    };
    const StepReport& step = run[i];
    add_all(step.before, nullptr);
    add_all(run.size() == 1
                ? step.stages
                : std::vector<StageTime>{{std::format("{} {}", i + 1, step.step.operation),
                                          step.total}},
            &step.version());
    add_all(step.after, nullptr);
  }
  if (display_microseconds > 0) add_stage({"display"}, display_microseconds);
}

}  // namespace warplens::gui
