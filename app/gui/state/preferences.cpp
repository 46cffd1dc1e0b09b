#include "gui/state/preferences.hpp"

#include <utility>

namespace warplens::gui {

Preferences::Preferences() {
  try {
    stored_ = load_settings();
  } catch (const Error& error) {
    problem_ =
        std::string(error.what()) + ". Until it is corrected or deleted, no settings are kept.";
  }
}

void Preferences::follow(const Settings& now, FileSaver& saver) {
  const Settings before = std::exchange(seen_, now).value_or(now);
  if (before == now || !problem_.empty()) return;
  saver.post([before, now]() -> TaskQueue::Ending {
    Settings settings = load_settings();  // Afresh, since another window may have changed it.
    const auto take_if_changed = [&](auto... members) {
      ((settings.*members = now.*members == before.*members ? settings.*members : now.*members),
       ...);
    };
    take_if_changed(&Settings::theme, &Settings::device, &Settings::live, &Settings::cold_cache,
                    &Settings::window_size, &Settings::welcome);
    save_settings(settings);
    return {};
  });
}

}  // namespace warplens::gui
