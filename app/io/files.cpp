#include "io/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <format>
#include <memory>

#include "core/errors.hpp"
#include "io/partial_file.hpp"

namespace warplens {
namespace fs = std::filesystem;
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const char* action, const fs::path& path, int error_number) {
  throw Error(std::format("cannot {} {}: {}", action, path.string(),
                          std::generic_category().message(error_number)));
}

/// Known by its byte order mark, or by the zeros beside its first letters. Null for any other text.
const char* wide_encoding_of(std::string_view text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xff\xfe\0\0"sv) || text.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return "UTF-16";
  switch (std::ranges::count(text.substr(0, 8), '\0')) {
    case 4: return "UTF-16";
    case 6: return "UTF-32";
    default: return nullptr;
  }
}

fs::path make_temporary_folder() {
  std::string name = fs::temp_directory_path() / "warplens-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("make", name, errno);
  return name;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path, errno);
  std::string bytes;
  if (struct stat status{}; fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode))
    bytes.reserve(status.st_size);
  std::array<char, 65536> chunk{};
  while (std::feof(file.get()) == 0) {
    const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) fail("read", path, errno);
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

std::string read_text_file(const fs::path& path) {
  std::string text = read_file(path);
  if (const char* encoding = wide_encoding_of(text); encoding != nullptr) {
    throw Error(std::format("cannot read {}: its text is encoded as {}; save it as UTF-8",
                            path.string(), encoding));
  }
  return text;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  const PartialFile partial(path);
  partial.write(bytes);
  partial.replace_target();
}

std::filesystem::path xdg_folder(const char* variable, std::string_view default_in_home) {
  const auto named_by = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr && *value == '/' ? value : "");
  };
  if (!named_by(variable).empty()) return named_by(variable) / "warplens";
  return named_by("HOME").empty() ? "" : named_by("HOME") / default_in_home / "warplens";
}

TemporaryFolder::TemporaryFolder()
    : cleanup_([this] { path_ = make_temporary_folder(); },
               [this] {
                 std::error_code ignored;
                 remove_all(path_, ignored);
               }) {}

std::string lowercase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

std::string lowercase_extension(const fs::path& path) { return lowercase(path.extension()); }

}  // namespace warplens
