#include <algorithm>
#include <format>
#include <iostream>
#include <ranges>

#include "cli/xray_output.hpp"
#include "engine/prediction.hpp"
#include "engine/xray.hpp"
#include "simulator/wording.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::cli {
namespace {

using sim::Counts;

/// With more launches than this, those of one kernel and geometry share a row.
constexpr size_t most_rows = 40;

struct Column {
  const char* heading;
  uint64_t Counts::* count;
  uint64_t Counts::* ideal = nullptr;
};

constexpr std::array count_columns{
    Column{"instructions", &Counts::instructions},
    Column{"lanes", &Counts::active_lanes},
    Column{"loads", &Counts::load_requests},
    Column{"sectors", &Counts::load_sectors, &Counts::ideal_load_sectors},
    Column{"stores", &Counts::store_requests},
    Column{"sectors", &Counts::store_sectors, &Counts::ideal_store_sectors},
    Column{"shared", &Counts::shared_requests},
    Column{"wavefronts", &Counts::shared_wavefronts, &Counts::ideal_shared_wavefronts},
    Column{"constant", &Counts::constant_requests},
    Column{"texture", &Counts::texture_requests},
    Column{"atomics", &Counts::atomics},
    Column{"colliding", &Counts::colliding_atomics},
    Column{"barriers", &Counts::barriers},
};

std::string cell_of(const Column& column, const Counts& counts) {
  const uint64_t count = counts.*column.count;
  const auto over = [&](uint64_t whole) {
    return static_cast<double>(count) / static_cast<double>(whole);
  };
  if (count == 0) return "";
  if (column.count == &Counts::active_lanes)
    return std::format("{:.1f}", over(counts.instructions));
  if (column.ideal == nullptr) return std::to_string(count);
  return std::format("{} {:>4.1f}x", count, over(counts.*column.ideal));
}

struct CountedRow {
  Counts counts;
  std::string label;
  double share_of_time = 0;  ///< As predicted.
};

/// The counts on the left, without the columns that would be empty.
void print_counted_rows(const std::string& heading, const std::vector<CountedRow>& rows) {
  std::vector<std::string> lines(rows.size() + 1);
  lines[0] = "time  ";
  for (size_t i = 0; i < rows.size(); ++i) {
    const double percent = 100 * rows[i].share_of_time;
    lines[i + 1] = percent < 0.5 ? "      " : std::format("{:>3.0f}%  ", percent);
  }
  for (const Column& column : count_columns) {
    std::vector<std::string> cells{column.heading};
    for (const CountedRow& row : rows) cells.push_back(cell_of(column, row.counts));
    if (std::ranges::all_of(cells | std::views::drop(1), &std::string::empty)) continue;
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (size_t i = 0; i < lines.size(); ++i) lines[i] += std::format("{:>{}}  ", cells[i], width);
  }
  std::cout << '\n' << lines[0] << heading << '\n';
  for (size_t i = 0; i < rows.size(); ++i) std::cout << lines[i + 1] << rows[i].label << '\n';
}

void print_launches(const Simulated& simulated) {
  const std::vector<sim::LaunchCounts>& launches = simulated.seen.launches;
  std::vector<CountedRow> rows;
  double all_time = 0;
  for (const sim::LaunchCounts& launch : launches)
    all_time += launch.prediction ? launch.prediction->microseconds : 0;
  std::map<std::string, std::pair<size_t, int>> alike;  // The row, and how many share it.
  for (size_t i = 0; i < launches.size(); ++i) {
    const sim::LaunchCounts& launch = launches[i];
    const std::string call = std::format("{}<<<{}, {}>>>", launch.kernel,
                                         sim::describe(launch.grid), sim::describe(launch.block));
    if (launches.size() <= most_rows) alike.clear();
    auto& [row, count] = alike.try_emplace(call, rows.size(), 0).first->second;
    if (count++ == 0) rows.push_back({{}, std::format("{}: {}", i, call)});
    rows[row].counts += launch.total;
    if (launch.prediction) rows[row].share_of_time += launch.prediction->microseconds / all_time;
  }
  for (const auto& [row, count] : alike | std::views::values) {
    if (count > 1) rows[row].label += std::format(", and {} more", count - 1);
  }
  if (rows.size() > 1) rows.push_back({simulated.total(), "all"});
  print_counted_rows("launch", rows);
}

void print_source(const std::string& file, const std::map<int, Counts>& counted,
                  std::map<int, double> shares) {
  const std::vector<std::string_view> source = kernel_source(sim::short_path(file));
  std::vector<CountedRow> rows;
  for (int line = counted.begin()->first; line <= counted.rbegin()->first; ++line) {
    const bool has_text = line > 0 && std::cmp_less_equal(line, source.size());
    if (!has_text && !counted.contains(line)) continue;
    rows.push_back({counted.contains(line) ? counted.at(line) : Counts{},
                    std::format("{:>4}  {}", line, has_text ? source[line - 1] : ""),
                    shares[line]});
  }
  print_counted_rows(sim::shown_path(file), rows);
}

}  // namespace

void print_counts(const Simulated& simulated) {
  print_launches(simulated);
  PredictionSummary summary = summarise_predictions(simulated.seen.launches);
  for (const auto& [file, counted] : counts_by_line(simulated))
    print_source(file, counted, summary.line_shares[file]);
  std::cout << "\nTime is the share of the predicted time.\nInstructions and requests are a "
               "warp's, and lanes is how many of its 32 were "
               "active.\nBeside sectors and wavefronts stands their ratio to the fewest that could "
               "carry the same bytes.\n";
}

}  // namespace warplens::cli
