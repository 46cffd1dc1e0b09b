#include "support/drawn_face.hpp"

#include <cmath>

namespace warplens::test {
namespace {

/// In pupil diameters.
constexpr double half_eye_distance = 4.5;

/// Paints an ellipse whose edge is `softness` pixels wide.
void paint_ellipse(const Image& image, double x, double y, double across, double down,
                   float3 colour, double softness = 1) {
  const auto pixels = image.view<uchar4>();
  const auto from = [&](double middle, double radius) {
    return std::max(static_cast<int>(middle - radius - softness), 0);
  };
  for (int v = from(y, down); v < pixels.height && v < y + down + softness; ++v) {
    for (int u = from(x, across); u < pixels.width && u < x + across + softness * across / down;
         ++u) {
      const double outside = (std::hypot((u - x) / across, (v - y) / down) - 1) * down;
      const auto share = static_cast<float>(clamp_to(0.5 - outside / softness, 0.0, 1.0));
      uchar4& pixel = pixels.at(u, v);
      const auto mix = [&](float old, float paint) { return to_byte(old + share * (paint - old)); };
      pixel = {mix(pixel.x, colour.x), mix(pixel.y, colour.y), mix(pixel.z, colour.z), 255};
    }
  }
}

}  // namespace

Image draw_faces(Size size, const std::vector<Face>& faces, const std::vector<Eye>& lamps) {
  const Image image = generate_image(size, Format::rgba8, [] { return uchar4{60, 90, 140, 255}; });
  for (const Face& face : faces) {
    const auto paint = [&](double x, double y, double across, double down, float3 colour,
                           double softness = 0) {
      const double unit = face.pupil;
      paint_ellipse(image, face.x + x * unit, face.y + y * unit, across * unit, down * unit, colour,
                    std::max(softness * unit, 1.0));
    };
    paint(0, 2, 10, 13, {215, 170, 145});
    paint(0, 9.5, 3.5, 1.1, {190, 30, 50});
    for (const double x : {-half_eye_distance, half_eye_distance}) {
      paint(x, -0.3, 2.7, 1.5, {175, 130, 110}, 1);
      paint(x, -2.7, 3, 0.4, {100, 75, 60}, 0.4);
      paint(x, -0.2, 2.2, 0.95, {50, 40, 35}, 0.15);
      paint(x, 0.08, 2, 0.85, {205, 200, 200}, 0.1);
      paint(x, 0, 0.9, 0.9, {70, 85, 100});
      paint(x, 0, 0.5, 0.5, face.pupil_colour);
      paint(x + 0.1, -0.1, 0.1, 0.1, {255, 250, 250});
    }
  }
  for (const Eye& lamp : lamps)
    paint_ellipse(image, lamp.x, lamp.y, lamp.diameter / 2, lamp.diameter / 2, {230, 30, 30});
  return image;
}

std::vector<Eye> eyes_of_faces(const std::vector<Face>& faces) {
  std::vector<Eye> eyes;
  for (const Face& face : faces) {
    for (const double x : {-half_eye_distance, half_eye_distance})
      eyes.push_back({face.x + x * face.pupil, face.y, face.pupil});
  }
  return eyes;
}

}  // namespace warplens::test
