// Histogram adjustment (Ward Larson, Rushmeier and Piatko, 1997): from the scanned histogram to the
// natural curve.
//
// Equalising gives each bin a share of the screen's range in proportion to its pixels, so a crowded
// bin gets more contrast than the scene has. Here no bin may rise above a ceiling, which is the
// scene's own contrast. One block does it all, and the CPU runs the same code in one thread.
#include <cmath>

#include "core/team.hpp"
#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {
namespace {

constexpr int threads = 256;
constexpr float stops_per_decade = 3.3219281F;
/// The range of light that the screen is given, in stops, for an evenly lit scene.
constexpr float screen_stops = 6.5F;
/// The average light on the screen, where 1 is white.
constexpr float average_light = 0.38F;
/// Slopes are summed as whole numbers, in which the ceiling is this.
constexpr float slope_unit = 65536;

/// A team member's consecutive pieces of the curve.
template <class Team>
class Pieces {
 public:
  __host__ __device__ explicit Pieces(const Intermediates& between)
      : first_(Team::member() * count),
        range_(between.range->lowest <= between.range->highest ? *between.range
                                                               : reduce::Range{0, 0}),
        width_((range_.highest - range_.lowest) * stops_per_decade / curve_pieces) {
    const int last_bin = between.counts.size - 1;
    const auto total =
        static_cast<float>(between.darker_pixels[last_bin] + between.counts[last_bin]);
    // The pixels darker than the start of a piece, as whole bins and a part of the next.
    const auto darker = [&](int piece) {
      const int position = piece * between.counts.size;
      const int bin = position / curve_pieces < last_bin ? position / curve_pieces : last_bin;
      return between.darker_pixels[bin] +
             uint64_t{between.counts[bin]} * (position - bin * curve_pieces) / curve_pieces;
    };
    int below_median = 0, below_bright = 0;
    for (int i = 0; i < count; ++i) {
      const uint64_t end = darker(first_ + i + 1);
      shares_[i] = static_cast<float>(end - darker(first_ + i)) / fmaxf(total, 1);
      below_median += static_cast<float>(end) < 0.5F * total ? 1 : 0;
      below_bright += static_cast<float>(end) < 0.93F * total ? 1 : 0;
    }
    median_ = Team::sum(below_median);
    bright_ = Team::sum(below_bright);
  }

  /// Finds the steepest curve under the ceiling that fits the screen, by bisection.
  __host__ __device__ void trim() {
    // A bright subject on a dark ground gets a longer range, or the ground would turn grey.
    const float lead = static_cast<float>(bright_ - median_) * width_;
    const float stops = screen_stops + 0.7F * clamp_to(lead - 3.5F, 0.0F, 5.0F);
    // The root leaves some contrast to small bright things. The constant keeps a gap in the
    // histogram open, where the screen has room for it.
    for (int i = 0; i < count; ++i) slopes_[i] = sqrtf(shares_[i] + 1e-8F);
    float exponent = -16;
    for (float step = 16; step > 1e-3F; step /= 2) {
      const float factor = exp2f(exponent + step);
      float rise = 0;
      for (int i = 0; i < count; ++i) rise += fminf(slopes_[i] * factor, 1) * width_;
      if (Team::sum(rise) <= stops) exponent += step;
    }
    const float factor = exp2f(exponent);
    for (int i = 0; i < count; ++i) slopes_[i] = rintf(fminf(slopes_[i] * factor, 1) * slope_unit);
  }

  /// Writes the curve, at the brightness that gives the picture its average light.
  __host__ __device__ void write(Gain* gains, float exposure) const {
    unsigned own_rise = 0;
    for (int i = 0; i < count; ++i) own_rise += static_cast<unsigned>(slopes_[i]);
    const auto start = static_cast<float>(Team::sum_before(own_rise));

    // The eye goes to bright things, so they count for more in the average.
    float weights = 0, light = 0, risen = start;
    for (int i = 0; i < count; risen += slopes_[i++]) {
      const float middle = static_cast<float>(first_ + i) + 0.5F;
      const float weight =
          shares_[i] * exp2f(0.25F * fminf((middle - static_cast<float>(median_)) * width_, 14));
      const float without_floor = fmaxf(1 - luminance_floor * exp2f(-scene_stops(middle)), 0);
      weights += weight;
      light += weight * without_floor * exp2f(stops_of(risen + slopes_[i] / 2));
    }
    // The last term only matters to a picture that is black all over.
    const float brightness = exposure + log2f(average_light * (Team::sum(weights) + 1e-30F) /
                                              (Team::sum(light) + 1e-6F));

    const auto gain_at = [&](int piece, float rise) {
      return exp2f(brightness + stops_of(rise) - scene_stops(static_cast<float>(piece)));
    };
    risen = start;
    for (int i = 0; i < count; risen += slopes_[i++]) {
      const float from = gain_at(first_ + i, risen),
                  to = gain_at(first_ + i + 1, risen + slopes_[i]);
      gains[first_ + i] = {from, to - from};
      if (first_ + i + 1 == curve_pieces) gains[curve_pieces] = {to, 0};
    }
  }

 private:
  static constexpr int count = curve_pieces / Team::size;

  __host__ __device__ float scene_stops(float piece) const {
    return range_.lowest * stops_per_decade + piece * width_;
  }
  __host__ __device__ float stops_of(float rise) const { return rise / slope_unit * width_; }

  int first_;
  reduce::Range range_;
  float width_;  ///< Of a piece, in stops.
  int median_ = 0;
  int bright_ = 0;  ///< The piece above which lie the brightest 7% of the pixels.
  float shares_[count];
  float slopes_[count];
};

template <class Team>
__host__ __device__ void shape_curve(const Intermediates& between) {
  Pieces<Team> pieces(between);
  pieces.trim();
  pieces.write(between.gains, between.exposure);
}

__global__ void __launch_bounds__(threads) apply_ceiling(Intermediates between) {
  shape_curve<WholeBlock<threads>>(between);
}

}  // namespace

Launch CurveJob::prepare_parts(Setup& setup) const {
  const Launch accumulate = setup.prepare(static_cast<const scan::Job&>(*this));
  if (between->gains == nullptr) return accumulate;
  return setup.launch([=, own = *between, on_gpu = setup.processor() == Processor::gpu](Run& run) {
    accumulate(run);
    if (on_gpu) {
      apply_ceiling<<<1, threads, 0, run.stream>>>(own);
    } else {
      shape_curve<OneThread>(own);
    }
  });
}

}  // namespace warplens::tonemap
