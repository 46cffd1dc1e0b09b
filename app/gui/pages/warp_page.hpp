#pragma once

#include "engine/pixel_trace.hpp"
#include "gui/pages/pages.hpp"
#include "gui/pages/picture_pane.hpp"

namespace warplens::gui {

/// The blocks over the picture, and for one pixel its thread, what that read, and its warp's
/// accesses.
class WarpPage {
 public:
  struct Followed {
    sim::BlockChoice block;
    sim::LaunchCounts launch;
    PixelStory story;
  };

  void draw(const PageContext& context);

  /// What was drawn last; null while there is none.
  [[nodiscard]] const Followed* followed() const { return followed_.get(); }
  [[nodiscard]] size_t chosen_access() const { return access_; }

 private:
  struct Mapped;

  void draw_pictures(const Mapped& mapped, Point pixel, float height);
  void turn_to(const PixelStory& story);
  void draw_accesses(const Followed& followed);

  PicturePane input_pane_;
  PicturePane output_pane_;
  ImVec2 chosen_share_{0.5F, 0.5F};  ///< Of the picture's width and height, which may change.
  std::shared_ptr<const Followed> followed_;
  size_t access_ = 0;
  size_t access_count_ = 0;
  bool is_close_ = false;
  bool must_scroll_ = false;
};

}  // namespace warplens::gui
