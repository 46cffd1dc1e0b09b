#pragma once

#include "gui/display/image_texture.hpp"
#include "gui/state/documents.hpp"

namespace warplens::gui {

/// The dialog of sample images.
class Gallery {
 public:
  void open() { opening_ = true; }
  void draw(Documents& documents);

 private:
  /// Returns whether it was clicked.
  bool draw_sample(size_t index, const Image& thumbnail, float width);

  std::array<ImageTexture, samples.size()> textures_;
  bool opening_ = false;
};

}  // namespace warplens::gui
