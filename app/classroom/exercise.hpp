// A plain file for a student to fix or speed up. It is judged on the simulator, and so alike on
// every computer.
#pragma once

#include <filesystem>

#include "classroom/quantities.hpp"
#include "engine/runner.hpp"

namespace warplens {

struct LessonFile {
  std::filesystem::path file;
  std::string text;

  [[nodiscard]] std::string name() const { return file.filename(); }
  bool operator==(const LessonFile&) const = default;
};

struct Exercise {
  struct Target {
    const Quantity* quantity = nullptr;
    double limit = 0;
    bool is_upper_limit = true;

    bool operator==(const Target&) const = default;
  };

  LessonFile starter = {};
  LessonFile solution = {};  ///< Its picture is the right one.
  Target target = {};
  std::string lesson = {};  ///< The name of its lesson's file, without the extension.
  int line = 0;

  /// "at most 0.3 sectors per pixel".
  [[nodiscard]] std::string describe_target() const;
  bool operator==(const Exercise&) const = default;
};

struct Judgement {
  std::string fault;    ///< Why the result is not right; empty if it is.
  std::string reached;  ///< The target's figure with its unit, if the result is right.
  bool meets_target = false;

  [[nodiscard]] bool passes() const { return fault.empty() && meets_target; }
};

/// Runs an attempt that is in the catalogue. It builds the solution, and throws Error if that does
/// not build or run.
Judgement judge_attempt(const Exercise& exercise, const Step& attempt, Runner& runner,
                        const CancelToken& cancel);

/// These throw Error.
std::filesystem::path folder_of_exercises();
/// The student's own copy, which is made if there is none yet.
std::filesystem::path working_copy_of(const Exercise& exercise);

}  // namespace warplens
