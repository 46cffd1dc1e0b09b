#pragma once

#include <string>
#include <vector>

namespace warplens {

/// Repeated timings of one thing, in microseconds.
struct Samples {
  std::vector<double> values;

  /// Zero where there are no samples.
  [[nodiscard]] double median() const { return quantile(0.5); }
  /// The interquartile range: how wide the middle half of the samples is.
  [[nodiscard]] double spread() const { return quantile(0.75) - quantile(0.25); }
  [[nodiscard]] double quantile(double share) const;
};

/// To three figures, in the unit that suits: "61.2 µs", "1.40 s".
std::string format_time(double microseconds);

constexpr double gigabytes_per_second(double bytes, double microseconds) {
  return microseconds > 0 ? bytes / microseconds / 1000 : 0;
}

}  // namespace warplens
