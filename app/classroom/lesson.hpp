// A lesson, as its file holds it. docs/teaching.md gives the format.
#pragma once

#include "classroom/exercise.hpp"
#include "classroom/lesson_text.hpp"
#include "classroom/saved_scene.hpp"

namespace warplens {

inline constexpr int lesson_format = 2;

/// What stands beside a step's text.
struct Exhibit {
  enum class Kind : uint8_t { run, nothing, picture, listing, editor };

  Kind kind = Kind::run;
  Image picture = {};
  LessonFile listing = {};
  std::string earlier_text = {};  ///< If there is one, the listing shows what has changed since.
};

/// One screen of a lesson. A step that has an answer has two.
struct LessonScreen {
  SavedScene scene = {};
  Exhibit exhibit = {};
  LessonText headline = {};
  LessonText text = {};
  LessonText notes = {};
  int line = 0;  ///< In the lesson's file.
};

/// What the class is asked.
struct Prediction {
  LessonText question;
  std::vector<std::string> choices = {};
  std::optional<size_t> right = {};
  /// In place of `right`: the choice is the first whose limit this figure lies below, or the last.
  std::optional<Figure> judge = {};
  std::vector<double> limits = {};
};

struct LessonStep {
  std::string title;
  LessonScreen first;
  std::optional<LessonScreen> answer = {};  ///< Of its prediction or its exercise.
  std::optional<Prediction> prediction = {};
  std::optional<Exercise> exercise = {};
};

struct Lesson {
  std::string title;
  std::string summary;
  std::vector<LessonStep> steps;
  std::vector<std::filesystem::path> files = {};  ///< All that it names.
};

/// By its extension.
bool is_scene_or_lesson(const std::filesystem::path& file);

/// Reads whichever the file holds, with its images. Throws a Mistake, Mistakes, NeedsConsent, or an
/// Error if it cannot read.
std::variant<SavedScene, Lesson> load_lesson_or_scene(const std::filesystem::path& file,
                                                      const CodeConsent& consent = {});

/// One of those inside the program.
struct ShippedLesson {
  std::string file;  ///< "3-coalescing.toml".
  std::string title;
  std::string summary;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] Lesson load(int capability = 0) const;
};

/// In the order of the course.
const std::vector<ShippedLesson>& shipped_lessons();
/// From 1. Throws UsageError.
const ShippedLesson& shipped_lesson(int number);

}  // namespace warplens
