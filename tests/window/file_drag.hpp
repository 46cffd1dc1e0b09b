#pragma once

#include <memory>
#include <string>
#include <vector>

struct GLFWwindow;

namespace warplens::test {

/// The source's side of XDND: another X client that drops files on a window.
class FileDrag {
 public:
  FileDrag(GLFWwindow* target, const std::vector<std::string>& files);
  FileDrag(const FileDrag&) = delete;
  FileDrag& operator=(const FileDrag&) = delete;
  ~FileDrag();

  /// Answers the window's requests. Returns true once it has said that it is finished.
  bool serve();

 private:
  struct Connection;  // Xlib's names stay out of the other tests.
  std::unique_ptr<Connection> connection_;
  std::string uris_;
};

}  // namespace warplens::test
