#pragma once

#include "gui/event_loop.hpp"
#include "gui/program_layout.hpp"
#include "gui/state/preferences.hpp"

namespace warplens::gui {

/// What is not given comes from the stored settings.
struct ProgramStart {
  std::filesystem::path file;
  std::optional<Device> gpu = {};  ///< The program can be run there too.
  Navigation view = {};
  std::optional<Size> window_size = {};
  std::optional<Theme> theme = {};
  bool presenting = false;
};

/// The window for a file with a `main`. Its functions are as those of Application.
class ProgramApplication {
 public:
  explicit ProgramApplication(const ProgramStart& start);
  ProgramApplication(const ProgramApplication&) = delete;
  ProgramApplication& operator=(const ProgramApplication&) = delete;
  ~ProgramApplication();

  [[nodiscard]] bool is_open() const { return loop_.is_open(); }
  void frame();
  void update();
  [[nodiscard]] bool is_idle() const { return !time_to_next_frame() && loop_.is_at_rest(); }
  void offer_unsaved_text() { session_.look_for_unsaved_text(); }
  void leave_unsaved_text() { session_.file.leave_unsaved(); }
  /// Waits until the program has ended, and returns the window's pixels.
  Image screenshot_when_settled();

  [[nodiscard]] const ProgramSession& session() const { return session_; }
  [[nodiscard]] const DebuggerView& debugger() const { return layout_.debugger.view(); }

 private:
  [[nodiscard]] std::optional<Seconds> time_to_next_frame() const;
  void keep_settings();

  Preferences preferences_;
  EventLoop loop_;
  Size kept_size_;  ///< Taken only on closing, or a drag would be a hundred writes.
  Appearance appearance_;
  Notice notice_;
  FileSaver saver_;
  ProgramSession session_;
  ProgramLayout layout_;
  int frames_to_settle_ = 0;
};

}  // namespace warplens::gui
