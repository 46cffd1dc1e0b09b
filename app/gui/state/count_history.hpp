#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/report.hpp"

namespace warplens::gui {

/// The simulated runs on one picture, so that going up a ladder fills a table.
class CountHistory {
 public:
  /// `input` and `asked` are as they were before any reduction.
  void add(StepReport report, const Image& input, const Step& asked) {
    constexpr size_t most_runs = 64;
    if (!report.simulated) return;
    if (std::exchange(input_, input.id()) != input.id()) runs_.clear();
    report.drop_images();
    runs_.emplace_front(asked, std::move(report));
    if (runs_.size() > most_runs) runs_.pop_back();
  }

  /// The newest run of a step that `matches`; null if there is none.
  template <class Predicate>
  [[nodiscard]] const StepReport* newest(const Predicate& matches) const {
    const auto found = std::ranges::find_if(runs_, matches, &std::pair<Step, StepReport>::first);
    return found == runs_.end() ? nullptr : &found->second;
  }

 private:
  uint64_t input_ = 0;
  std::deque<std::pair<Step, StepReport>> runs_;
};

}  // namespace warplens::gui
