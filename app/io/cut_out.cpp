#include "io/cut_out.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/convert.hpp"
#include "io/opencv_bridge.hpp"
#include "io/resample.hpp"

namespace warplens {
namespace {

std::vector<cv::Point> as_polygon(const Points& outline) {
  std::vector<cv::Point> polygon(outline.size());
  std::ranges::transform(outline, polygon.begin(),
                         [](Point point) { return cv::Point(point.x, point.y); });
  return polygon;
}

}  // namespace

Size extent_of(const Points& outline) {
  const cv::Rect box = cv::boundingRect(as_polygon(outline));
  return {box.width, box.height};
}

Image cut_out(const Image& image, const Points& outline, double scale) {
  std::vector<cv::Point> polygon = as_polygon(outline);
  const cv::Rect box = cv::boundingRect(polygon);
  const Size size{std::max(cvRound(box.width * scale), 1),
                  std::max(cvRound(box.height * scale), 1)};
  Image part = convert(crop(image, box.x, box.y, {box.width, box.height}), Format::rgba8);
  part.set_transparent(image.transparent());

  for (cv::Point& point : polygon) point = (point - box.tl()) * scale;
  cv::Mat1b inside(size.height, size.width, uint8_t{0});
  cv::fillPoly(inside, std::vector<std::vector<cv::Point>>{polygon}, 255);

  // The margin keeps it transparent even for a rectangle, whose white would otherwise be a hole.
  Image result({size.width + 2, size.height + 2}, Format::rgba8);
  result.set_transparent(true);
  as_matrix(result).setTo(0);
  as_matrix(resample(part, size))
      .copyTo(as_matrix(result)(cv::Rect(1, 1, size.width, size.height)), inside);
  return result;
}

}  // namespace warplens
