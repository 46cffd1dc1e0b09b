#include <cmath>
#include <format>
#include <iostream>
#include <utility>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/json_output.hpp"
#include "grading/grader.hpp"

namespace warplens::cli {
namespace {

Json grade_to_json(const std::string& file, const homework::Grade& grade, const Json& ours) {
  const homework::Outcome& course = grade.at_course_size;
  const auto& others = grade.at_other_sizes;
  Json row{
      {"file", file},
      {"verdict", course.name()},
      {"other_sizes", others ? Json(others->name()) : Json()},
      {"reason", course.reason + course.advice},
      {"other_sizes_reason", others ? Json(others->reason + others->advice) : Json()},
      {"time_us", grade.microseconds ? Json(std::round(*grade.microseconds * 10) / 10) : Json()}};
  row.update(ours);
  row["findings"] = findings_to_json(course.findings);
  row["output"] = course.output;
  row["helpers"] = std::vector<std::string>(grade.helpers.begin(), grade.helpers.end());
  return row;
}

void print_csv_row(Json row, bool is_first) {
  row.erase("helpers");  // Spreadsheets count on the columns as they are.
  const auto print = [&](const auto& cell_of) {
    const char* separator = "";
    for (const auto& [name, value] : row.items())
      std::cout << std::exchange(separator, ",") << cell_of(name, value);
    std::cout << '\n';
  };
  if (is_first) print([](const std::string& name, const Json&) { return name; });
  print([](const std::string&, const Json& value) {
    return csv_cell(value.is_array() ? Json(value.size()) : value);
  });
}

void print_grade(const Json& row) {
  const auto line = [](const std::string& text) { std::cout << printable(text) << '\n'; };
  const auto text_of = [&](const char* key) { return row.at(key).get<std::string>(); };
  line(std::format("{}: {}", text_of("file"), text_of("verdict")));
  for (const Json& helper : row.at("helpers"))
    line("  It is built with " + helper.get<std::string>() + ".");
  line("  " + text_of("reason"));
  if (!row.at("time_us").is_null()) {
    line(std::format("  It takes {}. Our naive version takes {}, and our best {}.",
                     format_time(row.at("time_us")), format_time(row.at("naive_us")),
                     format_time(row.at("best_us"))));
  }
  if (row.at("verdict") != "pass" && !text_of("output").empty())
    line("  It printed last: " + text_of("output"));
  if (row.at("other_sizes").is_null()) return;
  line("  Other sizes: " + text_of("other_sizes") +
       (row.at("other_sizes") == "pass" ? "" : ". " + text_of("other_sizes_reason")));
}

}  // namespace

bool grade(const GradeOptions& options, const std::string& device_name) {
  const homework::ProblemSet& set = homework::find_problem_set(options.set);
  const Device device = choose_device(device_name);
  if (device_name == "cpu")
    throw UsageError("homework is CUDA, and runs on a GPU or with --device sim");
  const std::vector<homework::Submission> files = homework::find_submissions(set, options.files);
  if (device_name == "auto" && !device.is_gpu())
    say("there is no GPU, so the simulator runs these, and gives no times");
  const CancelToken cancel = cancel_on_interruption();
  const homework::Grader grader(set, device, Seconds(options.time_limit),
                                {.memory_bytes = static_cast<size_t>(options.memory_limit) << 20U,
                                 .output_bytes = size_t{16} << 20U},
                                cancel);
  Json ours{{"naive_us", nullptr}, {"best_us", nullptr}};
  if (device.is_gpu()) {
    ours["naive_us"] = std::round(grader.time_ours("naive") * 10) / 10;
    ours["best_us"] = std::round(grader.time_ours(std::string(best_version)) * 10) / 10;
  }

  Json rows = Json::array();
  bool all_pass = true;
  for (const homework::Submission& submission : files) {
    const std::string file = submission.file;
    homework::Grade result;
    try {
      result = grader.grade(submission);
      cancel.throw_if_cancelled();
    } catch (const Error& error) {
      const std::string done = std::format("{} of {} graded", rows.size(), files.size());
      say(cancel.is_cancelled() ? "interrupted with " + done
                                : std::format("stopped with {}: {}", done, error.what()));
      all_pass = false;
      break;
    }
    all_pass = all_pass && result.at_course_size.kind == homework::Outcome::Kind::pass;
    rows.push_back(grade_to_json(file, result, ours));
    if (files.size() > 1)
      say(std::format("[{}/{}] {}: {}", rows.size(), files.size(), file,
                      result.at_course_size.name()));
    if (options.csv) print_csv_row(rows.back(), rows.size() == 1);
    if (!options.csv && !options.json) print_grade(rows.back());
    std::cout.flush();
  }
  if (options.json) print_json(rows);
  return all_pass;
}

}  // namespace warplens::cli
