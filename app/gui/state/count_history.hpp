#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

#include "engine/report.hpp"

namespace warplens::gui {

/// The simulated runs on one picture, so that going up a ladder fills a table.
class CountHistory {
 public:
  /// `input` and `asked`, the chain up to and with this step, are as before any reduction.
  void add(StepReport report, const Image& input, std::vector<Step> asked) {
    constexpr size_t most_runs = 64;
    if (!report.simulated) return;
    if (std::exchange(input_, input.id()) != input.id()) runs_.clear();
    report.drop_images();
    runs_.emplace_front(std::move(asked), std::move(report));
    if (runs_.size() > most_runs) runs_.pop_back();
  }

  /// The newest run of a step that `matches`, after these earlier ones; null if there is none.
  template <class Predicate>
  [[nodiscard]] const StepReport* newest(std::span<const Step> earlier,
                                         const Predicate& matches) const {
    for (const auto& [asked, report] : runs_) {
      if (std::ranges::equal(earlier, std::span(asked).first(asked.size() - 1)) &&
          matches(asked.back()))
        return &report;
    }
    return nullptr;
  }

 private:
  uint64_t input_ = 0;
  std::deque<std::pair<std::vector<Step>, StepReport>> runs_;
};

}  // namespace warplens::gui
