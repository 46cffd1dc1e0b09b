#pragma once

#include "gui/lessons/lesson_panel.hpp"
#include "gui/pages/edit_page.hpp"
#include "gui/pages/page_set.hpp"
#include "gui/panels/dialogs.hpp"
#include "gui/panels/filter_list.hpp"
#include "gui/panels/image_panel.hpp"

namespace warplens::gui {

/// Places the panels in the window, and gives each the parts of the playground that it needs.
class Layout {
 public:
  Layout(std::function<void()> wake, Playground& playground, Classroom& classroom,
         const Display& display);

  /// Within an ImGui frame.
  void draw();

  /// Where the last frame had the picture or the view.
  [[nodiscard]] Rectangle work_area() const { return work_area_; }
  [[nodiscard]] FigureSources figure_sources();

  Dialogs dialogs;
  PageSet pages;
  LessonPanel lesson_panel;

 private:
  void answer_keys();
  void draw_toolbar();
  void draw_controls();
  /// These two take their part from `room`.
  void draw_lesson(Rectangle& room);
  void draw_left_side(Rectangle& room);
  void draw_work_area(ImVec2 corner, ImVec2 size);
  /// Returns the height that the picture got.
  float draw_picture_page(ImVec2 corner, ImVec2 size);
  void draw_image();
  void carry_out(UndoCommand command);
  /// Why there is no picture, unless the page says that itself.
  [[nodiscard]] std::string describe_problem() const;

  Playground* playground_;
  Classroom* classroom_;
  const Display* display_;
  EditPage edit_page_;
  FilterList filter_list_;
  ImagePanel image_panel_;
  Rectangle work_area_;
};

}  // namespace warplens::gui
