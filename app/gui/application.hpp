#pragma once

#include <filesystem>
#include <optional>

#include "gui/event_loop.hpp"
#include "gui/layout.hpp"
#include "gui/speaker_window.hpp"
#include "gui/state/preferences.hpp"

namespace warplens::gui {

/// What is not given comes from the stored settings.
struct Start {
  std::vector<std::filesystem::path> files;  ///< Images, or one scene or lesson; and .cu files.
  std::optional<Device> device;
  std::optional<Step> step;  ///< Without one, the filter suits the image.
  std::optional<Size> window_size;
  Navigation navigation = {};
  const ShippedLesson* lesson = nullptr;
  size_t lesson_step = 0;
  std::optional<Theme> theme = {};
  bool presenting = false;
  std::string layer = {};            ///< Of the images, if they are EXR files.
  std::vector<NamedCode> code = {};  ///< Further .cu files, each with its operation.
  bool allows_code = false;          ///< That of the scene or lesson among the files.
  bool shows_notes = false;
  bool may_welcome = false;   ///< Nothing was asked for, so a first start may introduce itself.
  bool is_offscreen = false;  ///< It is only photographed, and it leaves no file.
};

/// The window for filters, and its settings.
class Application {
 public:
  explicit Application(const Start& start);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  [[nodiscard]] bool is_open() const { return loop_.is_open(); }
  /// Waits until there is a reason to draw, and draws.
  void frame();
  /// The first half of that: it waits, and lays the window out. Where OpenGL is software, painting
  /// is most of a frame's time.
  void update();
  /// Whether only an event would start another frame.
  [[nodiscard]] bool is_idle() const { return !time_to_next_frame() && loop_.is_at_rest(); }
  /// Offers the text that an earlier window did not save.
  void offer_unsaved_text() { playground_.source_files.look_for_unsaved_text(); }
  /// For an end that the user did not ask for: unsaved text is offered at the next start.
  void leave_unsaved_text() { playground_.source_files.leave_unsaved(); }
  /// Runs until the first result is checked and timed, and returns the window's pixels. Throws
  /// what went wrong on the way.
  Image screenshot_when_settled();
  Image screenshot();

  [[nodiscard]] const Playground& playground() const { return playground_; }
  [[nodiscard]] const PageSet& pages() const { return layout_.pages; }
  [[nodiscard]] const Classroom& classroom() const { return classroom_; }
  [[nodiscard]] Classroom& classroom() { return classroom_; }
  [[nodiscard]] Layout& layout() { return layout_; }
  [[nodiscard]] const Display& display() const { return display_; }

 private:
  [[nodiscard]] std::optional<Seconds> time_to_next_frame() const;
  void lay_out();
  void take_settings(const Start& start);
  void keep_settings();
  void update_speaker_window();

  Preferences preferences_;
  Size kept_size_;  ///< Taken only on closing, or a drag would be a hundred writes.
  EventLoop loop_;
  Display display_;
  Playground playground_;
  Classroom classroom_;
  Layout layout_;
  std::optional<SpeakerWindow> speaker_;
  bool has_welcomed_ = false;
  uint64_t picture_id_ = 0;
  std::optional<Seconds> playground_wait_;
};

}  // namespace warplens::gui
