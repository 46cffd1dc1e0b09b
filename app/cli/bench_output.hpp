// A benchmark's results as a table, as JSON or as CSV.
#pragma once

#include <optional>

#include "engine/report.hpp"

namespace warplens::cli {

struct BenchRow {
  Step step;
  std::optional<StepReport> report = {};  ///< Absent where it did not run.
  std::string why_skipped = {};
  /// The first rung's time and the peer's, over this one's. A wrong version gets neither.
  std::optional<double> speed_up = {};
  std::optional<double> peer_ratio = {};
};

void print_table(const std::vector<BenchRow>& rows, Device device);
void print_json(const std::vector<BenchRow>& rows, Device device);
void print_csv(const std::vector<BenchRow>& rows, Device device);

}  // namespace warplens::cli
