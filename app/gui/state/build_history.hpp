#pragma once

#include <map>

#include "engine/report.hpp"

namespace warplens::gui {

/// The last run of each of the user's versions, and the last run of its build before.
class BuildHistory {
 public:
  /// `asked` is the step before any reduction. The report's total is the best time known for it.
  void add(StepReport report, const Step& asked, const Image& input);

  /// "Since the previous build: registers 12 → 16, ...". Empty if there was no earlier build.
  /// `changes` are named first.
  [[nodiscard]] std::string describe_change(const Step& step, std::string changes) const;

 private:
  struct Entry {
    StepReport report;
    Step asked;
    uint64_t input = 0;
  };
  struct Builds {
    std::optional<Entry> earlier;
    std::optional<Entry> latest;
  };

  std::map<std::pair<std::string, std::string>, Builds> versions_;
};

}  // namespace warplens::gui
