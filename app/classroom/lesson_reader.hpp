#pragma once

#include "classroom/lesson.hpp"

namespace warplens {

/// Of any format up to `lesson_format`. Throws Mistakes, with all that it found, or NeedsConsent.
Lesson read_lesson(const Field& whole, const std::filesystem::path& file,
                   const CodeConsent& consent);

std::string summary_of(const Field& whole);

}  // namespace warplens
