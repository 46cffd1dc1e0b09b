#include "io/opencv_bridge.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace warplens {
namespace {

std::mutex codec_mutex;

/// OpenCV tells nobody an image's size between reading its header and asking for its memory.
class LimitedAllocator final : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, size_t* steps,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    // A single row or column may be a file's bytes.
    if (dimensions == 2 && sizes[0] > 1 && sizes[1] > 1) expect_within_limits({sizes[1], sizes[0]});
    return cv::Mat::getStdAllocator()->allocate(dimensions, sizes, type, data, steps, access,
                                                usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag access,
                cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, access, usage);
  }
  void deallocate(cv::UMatData* data) const override {
    cv::Mat::getStdAllocator()->deallocate(data);
  }
};

[[maybe_unused]] const bool is_limited = []() noexcept {
  static LimitedAllocator allocator;
  cv::Mat::setDefaultAllocator(&allocator);
  return true;
}();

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

Format format_of_depth(int depth) {
  switch (depth) {
    case CV_8U: return Format::rgba8;
    case CV_16U: return Format::rgba16;
    case CV_32F: return Format::rgba32f;
    default:
      throw Error(
          "its samples are signed or 32-bit integers, which have no agreed black and white");
  }
}

float full_scale(Format format) {
  if (format == Format::rgba32f) return 1;
  return format == Format::rgba16 ? 65535 : 255;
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
