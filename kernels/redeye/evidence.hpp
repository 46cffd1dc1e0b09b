// What is measured of a red disc, to tell a pupil from a berry, a lamp or a pair of lips.
#pragma once

#include "redeye/pyramid.hpp"

namespace warplens::redeye {

struct Circle {
  float x, y, radius;

  __host__ __device__ float distance_to(float other_x, float other_y) const {
    return sqrtf((other_x - x) * (other_x - x) + (other_y - y) * (other_y - y));
  }
};

/// A ring is sampled in this many directions, clockwise from the right.
inline constexpr int directions = 16;

__host__ __device__ inline float2 direction(int number) {
  constexpr float cosines[] = {1, 0.9238795F, 0.7071068F, 0.3826834F, 0};
  const auto cosine = [&](int step) {
    const int half = step % directions > 8 ? directions - step % directions : step % directions;
    return half > 4 ? -cosines[8 - half] : cosines[half];
  };
  return {cosine(number), cosine(number + 12)};
}

/// The colour in one direction from a circle's middle, so many radii away.
__host__ __device__ inline Colour colour_around(const PyramidLevel& level, Circle circle,
                                                int number, float radii) {
  const float2 way = direction(number);
  return colour_at(level, circle.x + way.x * radii * circle.radius,
                   circle.y + way.y * radii * circle.radius);
}

/// Red's lead over green. It counts for more in the dark, where a dull pupil lies.
__host__ __device__ inline float redness(Colour colour) {
  return (colour.r - colour.g) * (1 + 128 / (colour.r + 48));
}

/// Moves and resizes a circle, in shrinking steps, to where `measure` falls most across its edge.
template <class Measure>
__host__ __device__ Circle fit_edge(const PyramidLevel& level, Circle circle, Measure measure) {
  const auto fall = [&](Circle trial) {
    float sum = 0;
    for (int i = 0; i < directions; ++i)
      sum += measure(colour_around(level, trial, i, 0.78F)) -
             measure(colour_around(level, trial, i, 1.22F));
    return sum;
  };
  float best = fall(circle);
  float step = 0.16F * circle.radius;
  for (int round = 0; round < 6; step /= static_cast<float>(1 + round++ % 2)) {
    for (int move = 0; move < 6; ++move) {
      const float by = move % 2 == 0 ? step : -step;
      const Circle trial{circle.x + (move / 2 == 0 ? by : 0), circle.y + (move / 2 == 1 ? by : 0),
                         circle.radius + (move / 2 == 2 ? by : 0)};
      const float value = fall(trial);
      if (value > best) best = value, circle = trial;
    }
  }
  return circle;
}

/// The mean of the values from one rank up to another, counted from the smallest.
__host__ __device__ inline float mean_of_ranks(const float (&values)[directions], int from,
                                               int to) {
  float sum = 0;
  for (int i = 0; i < directions; ++i) {
    int rank = 0;
    for (int k = 0; k < directions; ++k)
      rank += values[k] < values[i] || (values[k] == values[i] && k < i) ? 1 : 0;
    if (rank >= from && rank < to) sum += values[i];
  }
  return sum / static_cast<float>(to - from);
}

/// A ring's usual colour, which a glint or an eyelid does not change.
__host__ __device__ inline Colour ring_colour(const PyramidLevel& level, Circle circle,
                                              float radii) {
  float reds[directions], greens[directions], blues[directions];
  for (int i = 0; i < directions; ++i) {
    const Colour colour = colour_around(level, circle, i, radii);
    reds[i] = colour.r, greens[i] = colour.g, blues[i] = colour.b;
  }
  return {mean_of_ranks(reds, 4, 12), mean_of_ranks(greens, 4, 12), mean_of_ranks(blues, 4, 12)};
}

/// A very bright pupil turns yellow or white in part. No brown eye is that bright in so dark a
/// ring.
__host__ __device__ inline bool glows(Colour pupil, Colour iris) {
  return pupil.r > 180 && iris.r < 0.4F * pupil.r;
}

__host__ __device__ inline Circle fit_circle(const Pyramid& pyramid, Circle guess) {
  const PyramidLevel& level = pyramid.level_for(guess.radius / 5);
  const Circle circle = fit_edge(level, guess, [](Colour colour) { return redness(colour); });
  if (!glows(ring_colour(level, circle, 0.6F), ring_colour(level, circle, 1.5F))) return circle;
  return fit_edge(level, circle, [](Colour colour) { return colour.r; });
}

/// Each runs from 0 to about 1.
struct Evidence {
  float strength;    ///< How much redder the disc is than the ring around it.
  float roundness;   ///< The same in its weakest directions, over the mean.
  float saturation;  ///< Of the disc.
  float orange;      ///< Flash off a retina is a pure red. Skin and brown eyes lean to orange,
  float purple;      ///< and clothes to anything.
  float glint;       ///< The flash's own reflection.
  float dark_iris;   ///< The ring around the disc, against the skin.
  float white;       ///< Something brighter than the iris, and not red, close by.
  float skin;        ///< The share of the surroundings that has the colour of skin.
  float other_red;   ///< The share that is as red as the disc.
  bool is_close_up;  ///< Whether the picture is a thumbnail of little but the disc.
};

class Examination {
 public:
  __host__ __device__ Examination(const Pyramid& pyramid, Circle circle)
      : pyramid_(&pyramid),
        level_(&pyramid.level_for(circle.radius / 3)),
        circle_(circle),
        pupil_(ring_colour(*level_, circle, 0.6F)),
        iris_(ring_colour(*level_, circle, 1.4F)) {}

  __host__ __device__ Colour pupil() const { return pupil_; }
  __host__ __device__ Colour iris() const { return iris_; }

  __host__ __device__ Evidence evidence() const {
    Evidence found{};
    const float excess = fmaxf(pupil_.r - pupil_.g, 1);
    found.saturation = fminf(excess / (pupil_.r + 10), 0.7F);
    found.orange = glows(pupil_, iris_) ? 0 : unit((pupil_.g - pupil_.b) / excess);
    found.purple = unit((pupil_.b - pupil_.g) / excess - 0.35F);
    found.glint = sqrtf(glint());
    const ImageView<uchar4> picture = pyramid_->levels[0].colours;
    found.is_close_up = picture.width + picture.height <= 200 &&
                        static_cast<float>(picture.width + picture.height) < 18 * circle_.radius;
    look_at_edge(found);
    look_at_surroundings(found);
    return found;
  }

 private:
  __host__ __device__ static float unit(float value) { return clamp_to(value, 0.0F, 1.0F); }
  __host__ __device__ Colour around(int number, float radii) const {
    return colour_around(*level_, circle_, number, radii);
  }

  __host__ __device__ float glint() const {
    const PyramidLevel& level = pyramid_->level_for(circle_.radius / 6);
    float brightest = 0;
    for (int i = 0; i < 81; ++i) {
      const int dx = i % 9 - 4, dy = i / 9 - 4;
      if (dx * dx + dy * dy > 17) continue;
      const float step = 0.18F * circle_.radius;
      brightest = fmaxf(brightest, colour_at(level, circle_.x + step * static_cast<float>(dx),
                                             circle_.y + step * static_cast<float>(dy))
                                       .g);
    }
    return unit((brightest - fmaxf(pupil_.g, iris_.g)) / 100);
  }

  __host__ __device__ void look_at_edge(Evidence& found) const {
    float falls[directions];
    for (int i = 0; i < directions; ++i)
      falls[i] = redness(pupil_) - fminf(redness(around(i, 1.25F)), redness(around(i, 1.55F)));
    const float mean = fmaxf(mean_of_ranks(falls, 0, directions), 1);
    found.strength = sqrtf(unit(mean / 200));
    found.roundness = unit(mean_of_ranks(falls, 0, 4) / mean);
  }

  __host__ __device__ void look_at_surroundings(Evidence& found) const {
    constexpr float rings[] = {1.8F, 2.3F, 3, 3.9F, 5, 6.5F};
    float whites[directions] = {};
    float skin_green = 0;
    for (int ring = 0; ring < 6; ++ring) {
      for (int i = 0; i < directions; ++i) {
        const Colour colour = around(i, rings[ring]);
        if (redness(colour) > 0.75F * redness(pupil_)) found.other_red += 1.0F / (6 * directions);
        if (ring < 4)
          whites[i] = fmaxf(whites[i], fminf(colour.g, colour.b) - fmaxf(colour.r - colour.g, 0));
        if (ring < 3) continue;
        skin_green += colour.g / (3 * directions);
        if (is_skin(colour)) found.skin += 1.0F / (3 * directions);
      }
    }
    found.dark_iris = unit(5 * (1 - iris_.g / (skin_green + 10)));
    found.white =
        unit((mean_of_ranks(whites, 13, directions) - iris_.g) / (skin_green + 30) + 0.3F);
  }

  /// Of any shade, and under any lamp.
  __host__ __device__ static bool is_skin(Colour colour) {
    const float excess = colour.r - colour.g;
    return colour.r > 40 && excess > 0.04F * colour.r && excess < 0.55F * colour.r &&
           colour.b < colour.g + 0.6F * excess && colour.b > 0.4F * colour.g;
  }

  const Pyramid* pyramid_;
  const PyramidLevel* level_;
  Circle circle_;
  Colour pupil_;
  Colour iris_;
};

}  // namespace warplens::redeye
