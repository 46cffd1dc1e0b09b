#include "io/opencv_bridge.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace warplens {
namespace {

// OpenCV reads EXR only when asked to. This runs before main, while there is one thread.
[[maybe_unused]] const int exr_enabled = setenv("OPENCV_IO_ENABLE_OPENEXR", "1", 1);

std::mutex codec_mutex;

int matrix_type(Format format) {
  switch (format) {
    case Format::grey8: return CV_8UC1;
    case Format::rgba8: return CV_8UC4;
    case Format::rgba16: return CV_16UC4;
    case Format::rgba32f: return CV_32FC4;
    case Format::floats: return CV_32FC1;
    default: return CV_32SC1;
  }
}

}  // namespace

cv::Mat as_matrix(const Image& image) {
  return {image.size().height, image.size().width, matrix_type(image.format()),
          image.buffer().data(), image.pitch()};
}

CodecScope::CodecScope()
    : lock_(codec_mutex), standard_error_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  if (standard_error_ >= 0) dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

CodecScope::~CodecScope() {
  if (standard_error_ < 0) return;
  dup2(standard_error_, STDERR_FILENO);
  close(standard_error_);
}

}  // namespace warplens
