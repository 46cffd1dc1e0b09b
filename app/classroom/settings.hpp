// What the window remembers from one start to the next. docs/window.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image.hpp"

namespace warplens {

enum class Theme : uint8_t { dark, light };

struct Settings {
  Theme theme = Theme::dark;
  std::string device = "auto";  ///< As --device takes it.
  bool live = true;
  bool cold_cache = true;
  std::optional<Size> window_size = {};
  bool welcome = true;  ///< Until the user has chosen a way on.
  std::vector<std::string> remote_command = {"warplens"};

  bool operator==(const Settings&) const = default;
};

/// The defaults, if there is no file. Throws Error if it cannot be read, or has a mistake.
Settings load_settings();

/// Does nothing where there is no home folder.
void save_settings(const Settings& settings);

}  // namespace warplens
