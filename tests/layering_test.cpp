// The dependencies between folders point one way, as docs/architecture.md says.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "support/checkout.hpp"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;

/// Each may include only those after it.
constexpr std::array<std::string_view, 27> layers{
    "cli",         "export",      "gui",       "gui/lessons", "gui/pages",   "gui/panels",
    "gui/display", "gui/widgets", "gui/state", "classroom",   "grading",     "debugger",
    "programs",    "pipeline",    "worker",    "studies",     "calibration", "user_code",
    "video",       "engine",      "io",        "process",     "embedded",    "simulator",
    "cards",       "toml",        "serialise"};

/// The place of the deepest layer that holds the file. It is past the end for a file of none.
size_t layer_of(std::string_view file) {
  size_t found = layers.size();
  for (size_t i = 0; i < layers.size(); ++i) {
    if (file.starts_with(std::string(layers.at(i)) + '/')) found = i;
  }
  return found;
}

TEST(Layering, NoFolderIncludesOneAboveIt) {
  constexpr std::string_view directive = "#include \"";
  const fs::path app = in_checkout("app");
  int includes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(app)) {
    const std::string file = entry.path().lexically_relative(app);
    if (entry.is_directory() || entry.path().parent_path() == app) continue;
    ASSERT_LT(layer_of(file), layers.size()) << file << " is in a folder that this test lacks";
    std::ifstream text(entry.path());
    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with(directive)) continue;
      EXPECT_GE(layer_of(line.substr(directive.size())), layer_of(file)) << file << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace warplens::test
