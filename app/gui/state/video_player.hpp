#pragma once

#include "gui/state/frame_statistics.hpp"
#include "gui/state/runs.hpp"

namespace warplens::gui {

/// Plays the document's video through its chain, straight to the screen. The document does not
/// change until a pause, which makes the frame on screen its picture.
class VideoPlayer {
 public:
  static constexpr int several_streams = 3;

  /// What the frames on screen were filtered with. A change starts the statistics again.
  struct Setting {
    std::shared_ptr<const Video> video;
    Size size;
    Device device;
    std::vector<Step> steps;
    int streams = 1;

    /// On the CPU, the frames that are in progress together have no streams.
    [[nodiscard]] const char* name_of_row() const;
    bool operator==(const Setting&) const = default;
  };

  /// `wake` is called from other threads when there is a frame.
  VideoPlayer(std::function<void()> wake, const Document& document, PictureLoader& loader,
              Runs& runs, WindowState& window, Screen& screen);

  /// Call every frame, before the panels.
  void update();
  /// Also shows the view that a moving picture needs.
  void play();
  void pause();
  void seek(double seconds);

  [[nodiscard]] bool is_playing() const { return is_playing_; }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] const FrameStatistics& statistics() const { return statistics_; }
  [[nodiscard]] const Setting& setting() const { return setting_; }

  bool loops = true;
  bool overlaps = true;  ///< Whether several streams are used.

 private:
  [[nodiscard]] bool can_play() const;
  void follow_document();
  void take_news();
  void show(const FilteredFrame& filtered);
  void stop();

  std::function<void()> wake_;
  const Document* document_;
  PictureLoader* loader_;
  Runs* runs_;
  WindowState* window_;
  Screen* screen_;

  bool is_playing_ = false;
  bool is_at_end_ = false;
  Setting setting_;
  Image start_picture_;  ///< The document's, when playing began. Another means a seek or an undo.
  std::optional<Frame> shown_frame_;
  Image shown_input_;
  FrameStatistics statistics_;
  SharedRunner runner_;
  std::optional<LiveVideo> live_;
};

}  // namespace warplens::gui
