#include "engine/samples.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace warplens {

double Samples::quantile(double share) const {
  if (values.empty()) return 0;
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

std::string format_time(double microseconds) {
  double value = microseconds;
  const char* unit = "µs";
  for (const char* larger : {"ms", "s"}) {
    if (value < 999.5) break;
    value /= 1000;
    unit = larger;
  }
  const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
  return std::format("{:.{}f} {}", value, decimals, unit);
}

}  // namespace warplens
