#pragma once

#include "gui/lessons/prose.hpp"

namespace warplens::gui {

/// The open lesson: a step's words or its question, and the way to the next.
class LessonPanel {
 public:
  enum class Shape : uint8_t {
    column,  ///< Beside a view.
    band,    ///< Under a view that needs the whole width.
    page,    ///< Alone in the window.
  };

  /// Call once in each frame in which a lesson is open, before the rest.
  void compose(Classroom& classroom, const FigureSources& sources);
  /// With `Classroom::shows_controls`, `draw_controls` takes the place of the text.
  void draw(Classroom& classroom, const FigureSources& sources, Appearance& appearance, Shape shape,
            const std::function<void()>& draw_controls);
  /// The step's picture or listing, in a panel of its own.
  void draw_exhibit(const Classroom& classroom);

  [[nodiscard]] const StepText& step_text() const { return text_; }

 private:
  void draw_words(Classroom& classroom, const FigureSources& sources, Shape shape, float height);

  StepText text_;
  const Lesson* lesson_ = nullptr;  ///< Whose pictures these are.
  LessonPictures pictures_;
};

/// The keys of a clicker, which work in the speaker's window too.
void answer_lesson_keys(Classroom& classroom, bool is_presenting);

}  // namespace warplens::gui
