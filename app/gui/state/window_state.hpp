#pragma once

#include "classroom/navigation.hpp"
#include "classroom/settings.hpp"
#include "engine/samples.hpp"
#include "gui/state/notice.hpp"
#include "gui/state/playback.hpp"

namespace warplens::gui {

struct Appearance {
  Theme theme = Theme::dark;
  bool is_presenting = false;
  bool shows_details = false;  ///< A lesson that is presented hides them until they are asked for.
  bool shows_notes = false;    ///< In a second window.
  bool shows_welcome = false;
};

/// The switches under the picture.
struct TimingOptions {
  bool live = true;
  bool cold_cache = true;
  bool force_host_copy = false;
  Playback playback;
  std::string card;  ///< To predict for. Empty until the user chooses one.
};

/// What the views hide, since it would give a lesson's answers away.
enum class HiddenAnswers : uint8_t {
  none,
  in_lesson,  ///< The comment that explains a kernel's file.
  asking,     ///< Also the figures of other versions, and of a warp's other accesses.
};

/// What belongs to the window and not to the user's document. Undo leaves it alone.
struct WindowState {
  Navigation navigation;
  Appearance appearance;
  TimingOptions timing;
  HiddenAnswers hidden_answers = HiddenAnswers::none;
  Notice notice;
  Samples frame_times;     ///< Of recent frames, without the wait for the screen.
  std::string typed_host;  ///< In the Device tab.
};

}  // namespace warplens::gui
