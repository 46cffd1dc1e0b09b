// Draws a lesson's text, whose figures have been filled in, at any width and size.
#pragma once

#include "gui/display/image_texture.hpp"
#include "gui/state/step_text.hpp"
#include "gui/widgets/theme.hpp"

namespace warplens::gui {

/// The textures of the pictures that a lesson shows, for one OpenGL context.
class LessonPictures {
 public:
  void draw(const Image& picture, ImVec2 corner, ImVec2 size);

 private:
  std::map<uint64_t, ImageTexture> textures_;
};

struct ProseStyle {
  float font_size = FontScope::body;
  float width = 0;
  FontScope::Weight weight = FontScope::Weight::regular;
  float figure_scale = 1;  ///< Above 1 for a headline.
  float tallest_picture = 0;
};

float height_of_prose(const LessonText& text, const ProseStyle& style);
void draw_prose(const LessonText& text, const ProseStyle& style, LessonPictures& pictures);

/// As large as fits.
ImVec2 fitted_size(Size picture, ImVec2 room);

}  // namespace warplens::gui
