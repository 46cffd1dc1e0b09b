#include <algorithm>
#include <format>

#include "studies/studies.hpp"

namespace warplens::studies {

Study apply_amdahls_law(const std::vector<StageShare>& stages, std::string origin) {
  double total = 0;
  double of_kernels = 0;
  for (const StageShare& stage : stages) {
    total += stage.microseconds;
    if (stage.is_kernel) of_kernels += stage.microseconds;
  }
  const auto most_gain = [&](double time) {
    return time < total ? std::format("at most {:.2f}×", total / (total - time)) : "without limit";
  };

  Chart chart{"Each stage's share, and what the whole would gain if it took no time",
              {"% of the whole run"}};
  chart.series = {{"the version's stages", Series::Style::bars},
                  {"copying the picture", Series::Style::bars}};
  for (const StageShare& stage : stages) {
    chart.series[stage.is_kernel ? 0 : 1].add(
        100 * stage.microseconds / total, static_cast<double>(chart.rows.size()),
        std::format("{}; {}", format_time(stage.microseconds), most_gain(stage.microseconds)));
    chart.rows.push_back(stage.name);
  }
  const StageShare& largest = *std::ranges::max_element(stages, {}, &StageShare::microseconds);
  return {std::move(origin),
          {chart},
          std::format("The version's own stages are {:.0f}% of {}, so faster kernels can speed the "
                      "whole up {}. The longest bar, '{}', has the most to gain.",
                      100 * of_kernels / total, format_time(total), most_gain(of_kernels),
                      largest.name)};
}

}  // namespace warplens::studies
