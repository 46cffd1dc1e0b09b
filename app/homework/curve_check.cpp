#include "homework/curve_check.hpp"

#include <cmath>
#include <format>
#include <vector>

#include "histogram/histogram.hpp"

namespace warplens::homework {

std::string object_to_curve(std::span<const float> values, reduce::Range range,
                            std::span<const unsigned> scan) {
  reduce::Range expected = reduce::empty_range();
  for (const float value : values) expected = merge(expected, value);
  const auto is_near = [](float one, float other) { return std::abs(one - other) <= 1e-5F; };
  if (!is_near(range.lowest, expected.lowest) || !is_near(range.highest, expected.highest)) {
    return std::format("min and max are {:.6g} and {:.6g}, and should be {:.6g} and {:.6g}",
                       range.lowest, range.highest, expected.lowest, expected.highest);
  }

  const histogram::Binning binning(expected, static_cast<int>(scan.size()));
  std::vector<unsigned> counts(scan.size());
  for (const float value : values) ++counts[binning.bin_of(value)];
  double from_exclusive = 0;
  double from_inclusive = 0;
  double from_counts = 0;
  double before = 0;
  for (size_t bin = 0; bin < scan.size(); before += counts[bin++]) {
    from_exclusive += std::abs(scan[bin] - before);
    from_inclusive += std::abs(scan[bin] - before - counts[bin]);
    from_counts += std::abs(static_cast<double>(scan[bin]) - counts[bin]);
  }
  // A value on a bin's edge may fall either way, so neither need be exact.
  if (10 * from_inclusive < from_exclusive)
    return "the scan is inclusive, and must be exclusive: its first entry is 0, and each leaves "
           "out its own bin";
  if (from_counts < 0.1 * before && from_counts < from_exclusive)
    return "d_cdf holds the counts, and not their scan";
  return "";
}

}  // namespace warplens::homework
