#pragma once

#include "gui/pages/pages.hpp"
#include "gui/pages/picture_pane.hpp"

namespace warplens::gui {

/// What each stage produced, and a scrubber over the steps of an algorithm.
class InsidePage {
 public:
  void draw(const PageContext& context);

  [[nodiscard]] bool is_playing() const { return is_playing_; }
  void pause() { is_playing_ = false; }
  /// Of the slide that was drawn last.
  [[nodiscard]] const std::string& title() const { return title_; }

 private:
  void draw_steps(const PageContext& context);
  void draw_scrubber(const std::vector<Slide>& steps, int& step);
  void draw_slide(const Slide& slide, const std::string& origin);

  PicturePane pane_;
  bool is_playing_ = false;
  Clock::time_point stepped_at_;
  std::string title_;
};

}  // namespace warplens::gui
