// The stage "repair" of `auto`: a dark, neutral pupil with a soft edge, which keeps its glint.
#pragma once

#include "redeye/confirm.hpp"

namespace warplens::redeye {

/// 0 up to `from`, 1 from `to` on, and a smooth step between.
__host__ __device__ inline float smooth_step(float value, float from, float to) {
  const float share = clamp_to((value - from) / (to - from), 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

__host__ __device__ inline Colour blend(Colour from, Colour to, float share) {
  return from * (1 - share) + to * share;
}

/// A pixel that lies `distance` from the middle of an eye.
__host__ __device__ inline uchar4 darken(uchar4 pixel, float distance, const Candidate& eye) {
  const Colour colour = Colour::of(pixel);
  const float radius = eye.circle.radius;
  // Red light leaves green and blue alone, so they still show the glint and the eyelid. Yellow is
  // neither, but the brightest part of the pupil.
  const float light = fmaxf(fminf(colour.g, colour.b) - 2 * fmaxf(colour.g - colour.b - 35, 0), 0);
  const float pupil_light = fminf(eye.pupil.g, eye.pupil.b);
  const float outer = smooth_step(distance, 0.6F * radius, radius);
  const float usual_light = fmaxf(pupil_light, fminf(eye.iris.g, eye.iris.b));
  const float is_lid_or_white = outer * smooth_step(light, usual_light + 15, usual_light + 55);

  // Red bleeds into the iris. There the pixel gets the iris's own tint back.
  const Colour tinted{
      fminf(colour.r, colour.g + clamp_to(eye.iris.r - eye.iris.g, 0.0F, 0.5F * colour.g)),
      colour.g, fminf(colour.b, colour.g + fmaxf(eye.iris.b - eye.iris.g, 0))};
  const float far = smooth_step(distance, 1.1F * radius, repair_reach(radius));
  const float is_red = smooth_step(redness(colour) / fmaxf(redness(eye.pupil), 1),
                                   0.05F + 0.4F * far, 0.25F + 0.5F * far);
  const Colour iris = blend(colour, tinted, is_red * (1 - far) * (1 - is_lid_or_white));

  constexpr float black = 16;
  const float dark = 6 + light * black / fmaxf(pupil_light, black + 8);
  const float is_glint = smooth_step(light, pupil_light + 0.12F * (255 - pupil_light),
                                     pupil_light + 0.7F * (255 - pupil_light));
  const float grey = dark + is_glint * (fmaxf(colour.g, colour.b) - dark);
  const float inside = 1 - smooth_step(distance, 0.88F * radius - 0.3F, 1.12F * radius + 0.3F);
  const Colour result = blend(iris, {grey, grey, grey}, inside * (1 - is_lid_or_white));
  return {to_byte(result.r), to_byte(result.g), to_byte(result.b), pixel.w};
}

/// Into an output that already holds the input.
template <class Team>
__host__ __device__ void darken_eye(const Candidate& eye, ImageView<const uchar4> input,
                                    ImageView<uchar4> output) {
  const float reach = repair_reach(eye.circle.radius);
  const int left = static_cast<int>(floorf(eye.circle.x - reach)),
            top = static_cast<int>(floorf(eye.circle.y - reach));
  const int side = static_cast<int>(2 * reach) + 2;
  for (int i = Team::member(); i < side * side; i += Team::size) {
    const int x = left + i % side, y = top + i / side;
    const float distance = eye.circle.distance_to(static_cast<float>(x), static_cast<float>(y));
    if (distance < reach && input.contains(x, y))
      output.at(x, y) = darken(input.at(x, y), distance, eye);
  }
}

}  // namespace warplens::redeye
