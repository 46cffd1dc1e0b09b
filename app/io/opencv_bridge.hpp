// What the files of this folder share of OpenCV. Nothing outside it includes this.
#pragma once

#include <mutex>
#include <opencv2/core.hpp>

#include "core/image.hpp"

namespace warplens {

/// A host image's own pixels as a matrix, in RGBA order.
cv::Mat as_matrix(const Image& image);

/// The RGBA format with samples of this OpenCV depth. Throws an Error if there is none.
Format format_of_depth(int depth);

/// The sample that stands for white, and for opaque.
float full_scale(Format format);

/// Hold one around a call to a codec. It silences standard error, where libpng,
/// libjpeg and OpenCV would each add lines of their own to our one.
class CodecScope {
 public:
  CodecScope();
  CodecScope(const CodecScope&) = delete;
  CodecScope& operator=(const CodecScope&) = delete;
  ~CodecScope();

 private:
  std::unique_lock<std::mutex> lock_;
  int standard_error_;
};

}  // namespace warplens
