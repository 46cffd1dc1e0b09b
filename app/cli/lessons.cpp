// `check LESSON` and `export LESSON`.
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/file_plan.hpp"
#include "cli/messages.hpp"
#include "engine/resolve.hpp"
#include "export/lesson_page.hpp"
#include "io/files.hpp"
#include "user_code/compiler.hpp"
#include "worker/dispatcher.hpp"

namespace warplens::cli {
namespace {

/// The text has least room on a small projector.
constexpr Size checked_window{1280, 720};
constexpr Size exported_window{1600, 900};

std::vector<gui::PlayedStep> play(const Lesson& lesson, Size window_size,
                                  const std::string& device_name) {
  const auto on_step = [&](size_t step) {
    if (isatty(STDERR_FILENO) == 0) return;
    show_status(std::format("Playing step {} of {}", step + 1, lesson.steps.size()));
  };
  std::vector<gui::PlayedStep> steps =
      gui::play_lesson(lesson, {choose_device(device_name), window_size, on_step});
  show_status("");
  return steps;
}

std::vector<Mistake> mistakes_on_screen(const std::string& file, const Lesson& lesson,
                                        const std::vector<gui::PlayedStep>& played,
                                        bool is_for_projector) {
  std::vector<Mistake> mistakes;
  const auto add = [&](const LessonScreen& screen, const gui::PlayedScreen& seen) {
    std::vector<std::string> problems = seen.problems;
    if (seen.overflows && is_for_projector)
      problems.emplace_back("its text does not fit on a projector, and has to be scrolled");
    for (const std::string& letter : seen.missing_glyphs) {
      if (is_for_projector)
        problems.push_back(std::format("no font on this machine has '{}'", letter));
    }
    for (const std::string& problem : problems)
      mistakes.emplace_back(file, screen.line,
                            std::format("in \"{}\", {}", seen.text.title, problem));
  };
  for (size_t i = 0; i < played.size(); ++i) {
    add(lesson.steps[i].first, played[i].first);
    const std::optional<LessonScreen>& answer = lesson.steps[i].answer;
    const std::optional<gui::PlayedScreen>& seen = played[i].answer;
    if (answer && seen) add(*answer, *seen);
  }
  return mistakes;
}

/// Empty if its solution passes, and its file does not yet.
std::string find_fault_in(const Exercise& exercise) {
  Dispatcher dispatcher;
  const auto judge = [&](const LessonFile& source) {
    return judge_attempt(exercise, resolve({source.name()}, Device::simulator()), dispatcher, {});
  };
  try {
    build_code({exercise.solution.file, ""}, 0);
    if (const Judgement solved = judge(exercise.solution); !solved.passes()) {
      return std::format("the target is {}, and the solution has {}{}", exercise.describe_target(),
                         solved.reached, solved.fault);
    }
  } catch (const Error& error) {
    return error.what();
  }
  try {
    build_code({exercise.starter.file, ""}, 0);
  } catch (const Error&) {
    return "";  // Making it build may be the exercise.
  }
  return judge(exercise.starter).passes() ? "the exercise's file meets the target as it is" : "";
}

std::vector<Mistake> find_mistakes(const std::string& file, const CheckOptions& options,
                                   const std::string& device_name) {
  try {
    const auto content =
        load_lesson_or_scene(file, {.allows_all = options.allow_code,
                                    .capability = target_capability(choose_device(device_name))});
    const Lesson* lesson = std::get_if<Lesson>(&content);
    if (lesson == nullptr || options.quick) return {};
    std::vector<Mistake> mistakes =
        mistakes_on_screen(file, *lesson, play(*lesson, checked_window, device_name), true);
    for (const LessonStep& step : lesson->steps) {
      if (!step.exercise) continue;
      if (const std::string fault = find_fault_in(*step.exercise); !fault.empty())
        mistakes.emplace_back(file, step.exercise->line, fault);
    }
    std::ranges::stable_sort(mistakes, {}, &Mistake::line);
    return mistakes;
  } catch (const Mistakes& several) {
    return several.all;
  } catch (const Mistake& mistake) {
    return {mistake};
  }
}

Lesson load_for_export(const ExportOptions& options, int capability) {
  const std::string& name = options.lesson;
  int number = 0;
  if (const char* end = name.data() + name.size();
      !name.empty() && std::from_chars(name.data(), end, number).ptr == end)
    return shipped_lesson(number).load(capability);
  try {
    auto content =
        load_lesson_or_scene(name, {.allows_all = options.allow_code, .capability = capability});
    if (auto* lesson = std::get_if<Lesson>(&content)) return std::move(*lesson);
  } catch (const Mistakes& several) {
    for (const Mistake& mistake : several.all) say(mistake.what());
    throw Error("nothing was written");
  }
  throw UsageError(name + " is a scene, and not a lesson");
}

}  // namespace

bool check_lessons(const CheckOptions& options, const std::string& device_name) {
  if (!std::ranges::all_of(options.operations, is_scene_or_lesson) || !options.versions.empty())
    throw UsageError("lessons and scenes are checked by themselves, with no operation or --kernel");
  bool is_sound = true;
  for (const std::string& file : options.operations) {
    const std::vector<Mistake> mistakes = find_mistakes(file, options, device_name);
    for (const Mistake& mistake : mistakes) std::cout << printable(mistake.what()) << '\n';
    std::cout << std::format("{}: {} mistake{}\n", printable(file),
                             mistakes.empty() ? "no" : std::to_string(mistakes.size()),
                             mistakes.size() == 1 ? "" : "s")
              << std::flush;
    is_sound = is_sound && mistakes.empty();
  }
  return is_sound;
}

bool export_lesson(const ExportOptions& options, const std::string& device_name) {
  if (const std::string extension = lowercase_extension(options.output);
      extension != ".html" && extension != ".htm")
    throw UsageError("the page's name must end in .html");
  const Lesson lesson = load_for_export(options, target_capability(choose_device(device_name)));
  std::vector<std::filesystem::path> inputs = lesson.files;
  inputs.emplace_back(options.lesson);
  for (const std::filesystem::path& input : inputs) {
    if (is_same_file(input, options.output))
      throw UsageError(options.output + " is a part of the lesson; give the page another name");
  }
  const std::vector<gui::PlayedStep> steps = play(lesson, exported_window, device_name);
  for (const Mistake& mistake : mistakes_on_screen(options.lesson, lesson, steps, false))
    say(std::string("warning: ") + mistake.what());
  write_file_atomically(options.output, gui::lesson_as_html(lesson, steps));
  say(std::format("wrote {}, with {} steps", options.output, steps.size()));
  return true;
}

}  // namespace warplens::cli
