#include "classroom/lesson.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "classroom/lesson_reader.hpp"
#include "embedded/embedded.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

constexpr std::string_view lessons_folder = "assets/lessons/";

/// 3 for "3-coalescing.toml". A file with no number comes last.
int number_of(const ShippedLesson& lesson) {
  int number = INT32_MAX;
  std::from_chars(lesson.file.data(), lesson.file.data() + lesson.file.size(), number);
  return number;
}

}  // namespace

bool is_scene_or_lesson(const std::filesystem::path& file) {
  return lowercase_extension(file) == ".toml";
}

std::variant<SavedScene, Lesson> load_lesson_or_scene(const std::filesystem::path& file,
                                                      const CodeConsent& consent) {
  const Field whole = Field::parse(read_text_file(file), file, lesson_format);
  if (whole.at("kind").choice({"scene", "lesson"}) == 0) return load_scene(file, consent);
  return read_lesson(whole, file, consent);
}

std::string_view ShippedLesson::text() const {
  return embedded_file(std::string(lessons_folder) + file);
}

Lesson ShippedLesson::load(int capability) const {
  return read_lesson(Field::parse(text(), file, lesson_format), file, {.capability = capability});
}

const std::vector<ShippedLesson>& shipped_lessons() {
  static const std::vector<ShippedLesson> lessons = [] {
    std::vector<ShippedLesson> found;
    for (const std::string_view path : embedded_files_in(lessons_folder)) {
      if (!is_scene_or_lesson(path)) continue;
      const std::string file(path.substr(lessons_folder.size()));
      // A lecturer's own file may have been built in too, and is told of its mistakes when opened.
      try {
        const Field whole = Field::parse(embedded_file(path), file, lesson_format);
        found.push_back({file, whole.at("title").text(), summary_of(whole)});
      } catch (const Mistake&) {
        found.push_back({file, file, ""});
      }
    }
    std::ranges::stable_sort(found, {}, number_of);
    return found;
  }();
  return lessons;
}

const ShippedLesson& shipped_lesson(int number) {
  const std::vector<ShippedLesson>& lessons = shipped_lessons();
  if (number < 1 || std::cmp_greater(number, lessons.size()))
    throw UsageError(std::format("there is no lesson {}; the last is {}", number, lessons.size()));
  return lessons[number - 1];
}

}  // namespace warplens
