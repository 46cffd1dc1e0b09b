#pragma once

#include <map>

#include "engine/report.hpp"

namespace warplens::gui {

/// The simulator's counts for the versions that have run on one picture with one set of arguments,
/// so that going up a ladder fills a table.
class CountHistory {
 public:
  struct Entry {
    sim::Counts counts;
    double pixels = 0;
  };

  /// `input` and `arguments` are as they were asked for, before any reduction.
  void add(const StepReport& report, const Image& input, const Arguments& arguments) {
    if (!report.simulated) return;
    if (input.id() != input_ || arguments != arguments_) entries_.clear();
    input_ = input.id();
    arguments_ = arguments;
    entries_[&report.version()] = {report.simulated->total(),
                                   static_cast<double>(report.size.area())};
  }

  /// Null for one that has not run.
  [[nodiscard]] const Entry* of(const Version& version) const {
    return entries_.contains(&version) ? &entries_.at(&version) : nullptr;
  }

 private:
  uint64_t input_ = 0;
  Arguments arguments_;
  std::map<const Version*, Entry> entries_;
};

}  // namespace warplens::gui
