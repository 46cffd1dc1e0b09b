#include "cli/bench_output.hpp"

#include <format>
#include <iostream>

#include "cli/json_output.hpp"
#include "engine/gpus.hpp"

namespace warplens::cli {
namespace {

double share_of_copy(const StepReport& report) {
  return report.gigabytes_per_second() / report.copy_gigabytes_per_second;
}

std::string format_ratio(std::optional<double> ratio) {
  if (!ratio) return "";
  if (*ratio < 0.01) return "<0.01x";
  return std::format("{:.{}f}x", *ratio, *ratio < 10 ? 2 : 1);
}

std::string describe_work(const StepReport& report) {
  std::string text =
      std::format("{}, {}x{}", report.step.operation, report.size.width, report.size.height);
  for (const auto& [name, value] : report.step.arguments) {
    text += std::format(", {} {}", name, to_string(value));
  }
  return text;
}

std::string_view describe_check(const Verdict& verdict) {
  switch (verdict.state) {
    case Verdict::State::is_reference: return "reference";
    case Verdict::State::matches: return "ok";
    case Verdict::State::matches_sampled: return "ok, sampled";
    case Verdict::State::differs: return "WRONG";
    default: return "unchecked";
  }
}

void print_line(const std::array<std::string_view, 8>& cells) {
  const std::string line =
      std::format("  {:<14}{:>10}{:>10}{:>9}{:>9}{:>10}{:>9}  {}", cells[0], cells[1], cells[2],
                  cells[3], cells[4], cells[5], cells[6], cells[7]);
  std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

void print_row(const BenchRow& row, const StepReport& report) {
  print_line({row.step.version, format_time(report.total.median()),
              format_time(report.total.spread()),
              std::format("{:.1f}", report.gigabytes_per_second()),
              std::format("{:.0f}%", 100 * share_of_copy(report)), format_ratio(row.speed_up),
              format_ratio(row.peer_ratio), describe_check(report.verdict)});
  if (report.stages.size() < 2) return;
  for (const StageTime& stage : report.stages) {
    print_line(
        {"  " + stage.name, format_time(stage.times.median()), format_time(stage.times.spread())});
  }
}

Json row_to_json(const BenchRow& row, const StepReport& report) {
  Json result = to_json(report);
  result["copy_gb_per_s"] = report.copy_gigabytes_per_second;
  result["share_of_copy"] = share_of_copy(report);
  result["speed_up"] = row.speed_up ? Json(*row.speed_up) : Json();
  result["peer_ratio"] = row.peer_ratio ? Json(*row.peer_ratio) : Json();
  return result;
}

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number() || value.is_boolean()) return value.dump();
  std::string cell = "\"";
  for (const char letter : value.is_string() ? value.get<std::string>() : value.dump()) {
    cell += letter == '"' ? "\"\"" : std::string(1, letter);
  }
  return cell + '"';
}

}  // namespace

void print_table(const std::vector<BenchRow>& rows, Device device) {
  std::map<Device, std::string> notes;
  std::map<std::string, std::string> headings;
  for (const BenchRow& row : rows) {
    if (!row.report) continue;
    headings.try_emplace(row.step.operation, describe_work(*row.report));
    notes[row.report->device] =
        std::format("copies {:.0f} GB/s; {} cache", row.report->copy_gigabytes_per_second,
                    row.report->cold_cache ? "cold" : "warm");
  }
  std::cout << "Measured on " << device_name(device) << ". Spread is the interquartile range.\n";
  for (const auto& [used, note] : notes) std::cout << device_name(used) << ": " << note << '\n';

  std::string_view operation;
  for (const BenchRow& row : rows) {
    if (row.step.operation != operation) {
      operation = row.step.operation;
      std::cout << '\n'
                << headings.try_emplace(row.step.operation, operation).first->second << '\n';
      print_line(
          {"version", "median", "spread", "GB/s", "of copy", "speed-up", "vs peer", "check"});
    }
    if (row.report) {
      print_row(row, *row.report);
    } else {
      std::cout << std::format("  {:<14}skipped: {}\n", row.step.version, row.why_skipped);
    }
  }
}

void print_json(const std::vector<BenchRow>& rows, Device device) {
  Json document = json_header(device);
  document["results"] = Json::array();
  document["skipped"] = Json::array();
  for (const BenchRow& row : rows) {
    if (row.report) {
      document["results"].push_back(row_to_json(row, *row.report));
    } else {
      document["skipped"].push_back({{"operation", row.step.operation},
                                     {"version", row.step.version},
                                     {"reason", row.why_skipped}});
    }
  }
  print_json(document);
}

void print_csv(const std::vector<BenchRow>& rows, Device device) {
  constexpr std::array columns{"operation",     "version",    "kind",       "width",
                               "height",        "parameters", "block_size", "median_us",
                               "spread_us",     "samples",    "cache",      "gb_per_s",
                               "share_of_copy", "speed_up",   "peer_ratio", "correct"};
  for (const char* column : columns) std::cout << column << ',';
  std::cout << "device\n";
  for (const BenchRow& row : rows) {
    if (!row.report) continue;
    const Json result = row_to_json(row, *row.report);
    for (const char* column : columns) std::cout << csv_cell(result.at(column)) << ',';
    std::cout << csv_cell(device_name(row.report->device.is_gpu() ? device : Device::cpu()))
              << '\n';
  }
}

}  // namespace warplens::cli
