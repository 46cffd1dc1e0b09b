#include "classroom/settings.hpp"

#include <format>

#include "io/files.hpp"
#include "toml/field.hpp"

namespace warplens {
namespace {

constexpr int settings_format = 1;

std::filesystem::path settings_file() {
  const std::filesystem::path folder = xdg_folder("XDG_CONFIG_HOME", ".config");
  return folder.empty() ? folder : folder / "settings.toml";
}

}  // namespace

Settings load_settings() {
  Settings settings;
  const std::filesystem::path file = settings_file();
  std::error_code unreadable;
  if (!exists(file, unreadable)) return settings;
  const Field whole = Field::parse(read_text_file(file), file, settings_format);
  whole.expect_only(
      {"format", "theme", "device", "live", "cold_cache", "window", "welcome", "remote_command"});
  if (const Field* theme = whole.find("theme"))
    settings.theme = static_cast<Theme>(theme->choice({"dark", "light"}));
  if (const Field* device = whole.find("device")) settings.device = device->text();
  if (const Field* live = whole.find("live")) settings.live = live->flag();
  if (const Field* cold = whole.find("cold_cache")) settings.cold_cache = cold->flag();
  if (const Field* welcome = whole.find("welcome")) settings.welcome = welcome->flag();
  if (const Field* window = whole.find("window")) {
    const std::vector<Field>& sides = window->list();
    if (sides.size() != 2) window->refuse("window must be [width, height]");
    settings.window_size = {sides[0].integer(1, 32767), sides[1].integer(1, 32767)};
  }
  if (const Field* command = whole.find("remote_command")) {
    settings.remote_command.clear();
    for (const Field& word : command->list()) settings.remote_command.push_back(word.text());
    if (settings.remote_command.empty()) command->refuse("remote_command must name a program");
  }
  return settings;
}

void save_settings(const Settings& settings) {
  const std::filesystem::path file = settings_file();
  if (file.empty()) return;
  std::string text =
      std::format("format = {}\ntheme = \"{}\"\ndevice = {}\nlive = {}\ncold_cache = {}\n",
                  settings_format, settings.theme == Theme::dark ? "dark" : "light",
                  quoted_for_toml(settings.device), settings.live, settings.cold_cache);
  if (const auto& size = settings.window_size)
    text += std::format("window = [{}, {}]\n", size->width, size->height);
  if (!settings.welcome) text += "welcome = false\n";
  text += "remote_command = [";
  for (const std::string& word : settings.remote_command)
    text += (text.ends_with('[') ? "" : ", ") + quoted_for_toml(word);
  text += "]\n";
  std::error_code reported_by_the_write;
  create_directories(file.parent_path(), reported_by_the_write);
  write_file_atomically(file, text);
}

}  // namespace warplens
