#include "classroom/exercise.hpp"

#include <format>
#include <map>

#include "classroom/figure.hpp"
#include "classroom/sample_code.hpp"
#include "classroom/scene_code.hpp"
#include "engine/compare.hpp"
#include "engine/prediction.hpp"
#include "engine/resolve.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

constexpr const char* judging_card = "H100";
/// No block or strip divides the first three. The target's counts are taken on the last.
constexpr std::array checked_sizes{Size{67, 45}, Size{19, 1091}, Size{1091, 19}, Size{256, 128}};
constexpr Size predicted_size{1920, 1080};
constexpr Seconds time_to_judge{30};

std::string with_unit(const Quantity& quantity, double value) {
  std::string number = quantity.format(value);
  static const std::map<std::string_view, std::string> singulars{
      {"launches", "launch"}, {"streams", "stream"}, {"blocks", "block"}, {"threads", "thread"}};
  if (number == "1" && singulars.contains(quantity.unit)) return "1 " + singulars.at(quantity.unit);
  if (number == "1" && quantity.source == Quantity::Source::simulator)
    number = "1.0";  // A plural follows.
  number += std::string(" ") + quantity.unit;
  return quantity.source != Quantity::Source::clock
             ? number
             : std::format("{}, predicted for an {} at {}×{}", trimmed(number), judging_card,
                           predicted_size.width, predicted_size.height);
}

Report run_for_judgement(Request request, Runner& runner, const CancelToken& cancel) {
  request.device = Device::simulator();
  request.simulation.card = judging_card;
  request.deadline = time_to_judge;
  const Report report = runner.run(request, cancel);
  cancel.throw_if_cancelled();
  return report;
}

/// Why a run fails, whatever its picture is. Empty if it does not.
std::string fault_of(const Report& report) {
  std::string fault = report.done() ? report.steps[0].first_finding() : report.message;
  if (fault.ends_with('.')) fault.pop_back();
  return fault;
}

}  // namespace

std::string Exercise::describe_target() const {
  return (target.is_upper_limit ? "at most " : "at least ") +
         with_unit(*target.quantity, target.limit);
}

Judgement judge_attempt(const Exercise& exercise, const Step& attempt, Runner& runner,
                        const CancelToken& cancel) {
  build_code({exercise.solution.file, ""}, 0);
  const Step solution = resolve({exercise.solution.name()}, Device::simulator());
  Step step = attempt;
  // The sliders are the student's to play with.
  for (auto& [name, value] : step.arguments) {
    if (solution.arguments.contains(name)) value = solution.arguments.at(name);
  }

  const auto compare_at = [&](Size size, const sim::Options& options, Report& report) {
    Request request{.input = find_operation(solution.operation).random_input(size, 1),
                    .device = {},
                    .steps = {solution},
                    .results = {.download = true},
                    .simulation = {.options = options}};
    const Report right = run_for_judgement(request, runner, cancel);
    if (const std::string fault = fault_of(right); !fault.empty())
      throw Error("the solution fails: " + fault);
    request.steps = {step};
    report = run_for_judgement(request, runner, cancel);
    std::string fault = fault_of(report);
    if (fault.empty()) {
      if (const auto mismatch =
              find_mismatch(report.steps[0].picture, right.steps[0].picture, {.difference = 1}))
        fault = mismatch->description;
    }
    return fault.empty()
               ? fault
               : std::format("On a test picture of {}×{}: {}", size.width, size.height, fault);
  };

  Report report;
  for (const Size size : checked_sizes) {
    if (std::string fault = compare_at(size, {.count = true}, report); !fault.empty())
      return {fault, ""};
  }

  const Quantity& quantity = *exercise.target.quantity;
  const bool is_predicted = quantity.source == Quantity::Source::clock;
  if (quantity.source != Quantity::Source::simulator) {
    report = run_for_judgement(prediction_request(predicted_size, step, true), runner, cancel);
    if (!report.done()) return {report.message, ""};
  }
  const double value = quantity.of(report.steps[0]);
  const Exercise::Target& target = exercise.target;
  const bool meets_target = target.is_upper_limit ? value <= target.limit : value >= target.limit;
  // A kernel that leaves out a part of a large picture would look fast there.
  if (is_predicted && meets_target) {
    if (std::string fault = compare_at(predicted_size, {.checks = false}, report); !fault.empty())
      return {fault, ""};
  }
  return {"", with_unit(quantity, value), meets_target};
}

std::filesystem::path folder_of_exercises() {
  const std::filesystem::path data = xdg_folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) throw Error("there is no home folder to keep the exercise in");
  return (data / "exercises").lexically_normal();
}

std::filesystem::path working_copy_of(const Exercise& exercise) {
  const LessonFile& starter = exercise.starter;
  const std::filesystem::path folder =
      folder_of_exercises() / (is_sample_code(starter.file) ? "" : exercise.lesson);
  const std::filesystem::path file = folder / starter.name();
  // A copy that the student has not changed follows the lecturer's corrections.
  const std::filesystem::path as_given = folder / ('.' + starter.name() + ".first");
  std::error_code reported_by_the_write;
  const auto text_of = [&](const std::filesystem::path& path) {
    return exists(path, reported_by_the_write) ? std::optional(read_file(path)) : std::nullopt;
  };
  if (const auto text = text_of(file);
      !text || (text != starter.text && text == text_of(as_given))) {
    create_directories(folder, reported_by_the_write);
    write_file_atomically(file, starter.text);
    write_file_atomically(as_given, starter.text);
  }
  return file;
}

}  // namespace warplens
