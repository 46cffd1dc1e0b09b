#include "io/image_input.hpp"

#include <limits>
#include <utility>

#include "core/errors.hpp"
#include "io/files.hpp"

namespace warplens {

ImageInput::ImageInput(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (is_regular_file(path, unreadable)) file_.open(path, std::ios::binary);
  if (file_.is_open()) {
    path_ = path;
  } else {
    memory_.str(read_file(path));
  }
}

ImageInput::ImageInput(std::string_view bytes) : memory_(std::string(bytes)) {}

std::istream& ImageInput::stream() {
  std::istream& chosen = path_.empty() ? static_cast<std::istream&>(memory_) : file_;
  chosen.clear();
  return chosen.seekg(0);
}

std::string_view ImageInput::bytes() {
  // The decoders count bytes with an int.
  if ((path_.empty() ? memory_.view().size() : file_size(path_)) > std::numeric_limits<int>::max())
    throw Error("the file is over 2 GB");
  if (!path_.empty()) memory_.str(read_file(std::exchange(path_, {})));
  return memory_.view();
}

std::string ImageInput::read_at(std::streamoff offset, size_t count) {
  std::string found(count, '\0');
  found.resize(stream().seekg(offset).read(found.data(), std::ssize(found)).gcount());
  return found;
}

}  // namespace warplens
