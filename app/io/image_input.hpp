#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace warplens {

/// The bytes of an image file. They stay on disk until a reader needs them all, so that an image
/// past the limits is refused before it takes any memory.
class ImageInput {
 public:
  /// A pipe is read at once. Throws an Error that names the file.
  explicit ImageInput(const std::filesystem::path& path);
  explicit ImageInput(std::string_view bytes);

  /// Empty once the bytes are in memory.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// At its start.
  std::istream& stream();
  /// Brings them into memory, which ends the use of an earlier `stream`.
  std::string_view bytes();

  /// Fewer, if the file ends first.
  std::string read_at(std::streamoff offset, size_t count);
  bool has_at(std::streamoff offset, std::string_view mark) {
    return read_at(offset, mark.size()) == mark;
  }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::istringstream memory_;
};

}  // namespace warplens
