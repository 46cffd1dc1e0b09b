#include "classroom/sample_code.hpp"

#include <format>

#include "core/catalogue.hpp"
#include "core/errors.hpp"
#include "embedded/embedded.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

std::filesystem::path folder_of_sample_code() {
  if (const auto cache = xdg_folder("XDG_CACHE_HOME", ".cache"); !cache.empty())
    return (cache / "lesson-code").lexically_normal();
  static const TemporaryFolder temporary;
  return temporary.path();
}

std::string_view text_of_sample(const std::string& name) {
  for (const char* folder : {"assets/lessons/code/", "examples/"}) {
    if (is_embedded(folder + name)) return embedded_file(folder + name);
  }
  throw Error(std::format("there is no {}{}; assets/lessons/code and examples hold such files",
                          sample_prefix, name));
}

}  // namespace

std::filesystem::path locate_code(const std::string& name, const std::filesystem::path& folder) {
  if (!name.starts_with(sample_prefix)) return absolute(folder / name).lexically_normal();
  const std::string_view text = text_of_sample(name.substr(sample_prefix.size()));
  // Each release's text has a folder of its own.
  const std::filesystem::path file = folder_of_sample_code() /
                                     std::format("{:x}", revision_of(text)) /
                                     name.substr(sample_prefix.size());
  std::error_code reported_by_the_write;
  if (!exists(file, reported_by_the_write) || read_file(file) != text) {
    create_directories(file.parent_path(), reported_by_the_write);
    write_file_atomically(file, text);
  }
  return file;
}

bool is_sample_code(const std::filesystem::path& file) {
  return file.parent_path().parent_path() == folder_of_sample_code();
}

}  // namespace warplens
