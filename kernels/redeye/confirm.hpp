// The stage "confirm" of `auto`: from the best matches to a list of eyes. Each step works on one
// candidate, and search.cu runs it for all of them, on the CPU or on the GPU.
#pragma once

#include "redeye/cascade.hpp"
#include "redeye/evidence.hpp"
#include "redeye/pupil.hpp"
#include "redeye/search.hpp"

namespace warplens::redeye {

/// Each cascade looks at a candidate at so many sizes and tilts, and at 3 × 3 shifts of each.
inline constexpr int patch_sizes = 12, patch_tilts = 5,
                     patches_per_candidate = patch_sizes * patch_tilts;

struct Candidate {
  int place;  ///< In the sheet. Negative for none.
  bool is_clicked;
  bool is_eye;
  bool is_listed;
  Circle circle;
  Colour pupil, iris;
  Evidence evidence;
  float score;  ///< The match's.
  int hits[2];  ///< How many windows each cascade took for an eye.
};

/// The log odds that a candidate is a red eye. docs/red-eye.md says how the weights were found.
__host__ __device__ inline float log_odds(const Candidate& candidate, int eye_hits,
                                          int eyeglasses_hits) {
  const Evidence& seen = candidate.evidence;
  // The first hits say the most.
  const auto support = [](int hits, int half) {
    return static_cast<float>(hits) / static_cast<float>(hits + half);
  };
  const float shape = 7.1F * support(eye_hits, 8) + 5.2F * support(eyeglasses_hits, 4);
  const float disc =
      1.8F * candidate.score + 3.5F * seen.strength + 2.4F * seen.roundness + 2.7F * seen.glint;
  // A brown iris has every other mark of an eye, so a clear orange must outweigh them all.
  const float colour = 2.6F * seen.saturation - 3.5F * seen.orange -
                       40 * fmaxf(seen.orange - 0.3F, 0) - 0.4F * seen.purple;
  const float around = 0.7F * seen.dark_iris + 1.4F * seen.white + 3.8F * seen.skin * seen.skin -
                       3.2F * seen.other_red;
  // A lamp has no skin around it, a nostril has neither a glint nor an iris, and the corner of an
  // eye is only a little redder than the rest.
  const float lacking = 4 * fmaxf(1 - seen.skin / 0.45F, 0) +
                        5 * (1 - seen.glint) * (1 - seen.dark_iris) +
                        25 * fmaxf(0.6F - seen.strength, 0);
  // With no room for the shape of an eye, the disc must be a perfect pupil.
  const bool is_perfect = seen.roundness > 0.7F && seen.glint > 0.4F && seen.other_red < 0.05F &&
                          candidate.score > 0.4F;
  if (seen.is_close_up && is_perfect) return disc + colour + around - 9;
  return shape + disc + colour + around - lacking - 16.5F;
}

__host__ __device__ inline float log_odds(const Candidate& candidate) {
  return log_odds(candidate, candidate.hits[0], candidate.hits[1]);
}

/// A candidate with at least these odds is still an eye if it is the only partner of a sure one.
inline constexpr float odds_in_a_pair = -2.5F;

struct Confirmation {
  Pyramid pyramid;
  Job job;
  Cascade cascades[2];
  Span<const int2> fix, keep;  ///< The user's clicks.
  Candidate* candidates;       ///< One for each click of `fix`, and then the best matches.
  Span<EyeRecord> eyes;

  __host__ __device__ int count() const { return fix.size + *job.repair.found_count; }

  /// Step 1: fits a circle to it, and measures its colours.
  __host__ __device__ void examine(int number) const {
    candidates[number] = number < fix.size ? candidate_under(fix[number])
                                           : candidate_at(job.repair.found[number - fix.size]);
  }

  /// Step 2: runs both cascades on one patch around it. `patch` is memory that the team shares.
  template <class Team>
  __host__ __device__ int2 count_hits(const Candidate& candidate, int patch_number,
                                      Patch& patch) const {
    float pixel = candidate.circle.radius * 5.2F / window_side;  // Of the patch, in the picture's.
    for (int size = 0; size < patch_number / patch_tilts; ++size) pixel *= 1.17F;
    const float sine =
        0.25F * (static_cast<float>(patch_number % patch_tilts) - (patch_tilts - 1) / 2.0F);
    const float along = pixel * sqrtf(1 - sine * sine), across = pixel * sine;
    const PyramidLevel& level = pyramid.level_for(pixel);
    for (int i = Team::member(); i < patch_side * patch_side; i += Team::size) {
      const int row = i / patch_side, column = i % patch_side;
      const float u = static_cast<float>(column) - (patch_side - 1) / 2.0F,
                  v = static_cast<float>(row) - (patch_side - 1) / 2.0F;
      // In green alone, a red pupil is as dark as the pupils that the cascades were trained on.
      patch.levels[row][column] =
          to_byte(colour_at(level, candidate.circle.x + along * u - across * v,
                            candidate.circle.y + across * u + along * v)
                      .g);
    }
    Team::wait();
    patch.make_tables<Team>();
    int2 hits{};
    for (int i = Team::member(); i < 18; i += Team::size) {
      if (patch.shows_eye(cascades[i / 9], i % 3 * 2, i % 9 / 3 * 2)) ++(i < 9 ? hits.x : hits.y);
    }
    return {Team::sum(hits.x), Team::sum(hits.y)};
  }

  /// Most candidates would fail even with every hit, and skip step 2.
  __host__ __device__ static bool needs_cascades(const Candidate& candidate) {
    return candidate.place >= 0 && !candidate.is_clicked &&
           log_odds(candidate, 540, 540) > odds_in_a_pair;
  }

  /// Step 3: decides whether it is an eye.
  __host__ __device__ void judge(int number) const {
    Candidate& own = candidates[number];
    if (own.place < 0) return;
    const float odds = log_odds(own);
    own.is_eye = own.is_clicked || odds > 0;
    for (int i = fix.size; i < count() && !own.is_eye && odds > odds_in_a_pair; ++i)
      own.is_eye = are_a_pair(own, candidates[i]) && log_odds(candidates[i]) > 2 &&
                   !has_partner(candidates[i]);
    if (own.is_eye && !own.is_clicked && odds < 4) own.is_eye = !lies_on_a_face(own.circle);
  }

  /// Step 4: one eye is found at several levels, and only the best of those is listed.
  __host__ __device__ void drop_duplicate(int number) const {
    Candidate& own = candidates[number];
    own.is_listed = own.is_eye;
    for (int i = 0; i < count() && own.is_listed; ++i) {
      const Candidate& other = candidates[i];
      if (i == number || !other.is_eye || is_better(number, i)) continue;
      // No two eyes are this close, but an eye and its red corner are. Clicks need only stay apart.
      const float nearest =
          own.is_clicked ? repair_reach(own.circle.radius) + repair_reach(other.circle.radius)
                         : 3.5F * (own.circle.radius + other.circle.radius);
      own.is_listed = own.circle.distance_to(other.circle.x, other.circle.y) > nearest;
    }
  }

  /// Step 5: writes it into the list, which runs from left to right. Returns its record, or null.
  __host__ __device__ EyeRecord* list(int number) const {
    const Circle own = candidates[number].circle;
    if (!candidates[number].is_listed) return nullptr;
    int before = 0;
    for (int i = 0; i < count(); ++i) {
      const Circle other = candidates[i].circle;
      if (candidates[i].is_listed && (other.x < own.x || (other.x == own.x && other.y < own.y)))
        ++before;
    }
    return before < eyes.size ? &eyes[before] : nullptr;
  }

  __host__ __device__ bool is_kept(Circle eye) const {
    for (const int2 click : keep) {
      if (eye.distance_to(static_cast<float>(click.x), static_cast<float>(click.y)) <=
          repair_reach(eye.radius))
        return true;
    }
    return false;
  }

 private:
  __host__ __device__ static Candidate no_candidate() {
    Candidate none{};
    none.place = -1;
    return none;
  }

  __host__ __device__ Candidate candidate_at(int place) const {
    const int x = place % job.input.width, y = place / job.input.width;
    const PyramidLevel* level = pyramid.levels;
    while (level != pyramid.levels + pyramid.depth && !level->holds(x, y)) ++level;
    if (level == pyramid.levels + pyramid.depth) return no_candidate();
    const auto in_picture = [&](int at) {
      return (static_cast<float>(at) + 0.5F) * level->scale - 0.5F;
    };
    Candidate candidate{};
    candidate.place = place;
    candidate.circle = fit_circle(pyramid, {in_picture(x - level->left), in_picture(y - level->top),
                                            level->scale * pyramid_pupil / 2});
    const Examination examination(pyramid, candidate.circle);
    candidate.pupil = examination.pupil();
    candidate.iris = examination.iris();
    candidate.evidence = examination.evidence();
    candidate.score = rounded_score(x, y);
    return candidate;
  }

  /// Rounded, so that NPP's slightly different scores choose the same eyes.
  __host__ __device__ float rounded_score(int x, int y) const {
    return rintf(job.scores.at(x, y) * 16) / 16;
  }

  /// The best red disc, of any size, that has the click in it. It need not look like an eye, but a
  /// stray click must not darken a cheek or a table.
  __host__ __device__ Candidate candidate_under(int2 click) const {
    const auto x = static_cast<float>(click.x), y = static_cast<float>(click.y);
    const ImageView<uchar4> picture = pyramid.levels[0].colours;
    const auto merit = [](const Candidate& each) { return each.score * each.evidence.strength; };
    Candidate best = no_candidate();
    for (int number = 0; number < pyramid.depth; ++number) {
      const int place = best_place_near(x, y, pyramid.levels[number]);
      if (place < 0) continue;
      const Candidate next = candidate_at(place);
      const Evidence& seen = next.evidence;
      const float radius = next.circle.radius;
      const bool fits =
          next.circle.distance_to(x, y) < 1.1F * radius + 1 &&
          5 * radius <
              static_cast<float>(picture.width < picture.height ? picture.width : picture.height);
      const bool is_red_disc = seen.strength > 0.45F && seen.roundness > 0.55F &&
                               seen.orange < 0.4F && seen.other_red < 0.4F;
      if (fits && is_red_disc && merit(next) > merit(best)) best = next;
    }
    best.is_clicked = true;
    return best;
  }

  /// -1 if nothing within a pupil's radius of the point is like a disc.
  __host__ __device__ int best_place_near(float point_x, float point_y,
                                          const PyramidLevel& level) const {
    constexpr int reach = pyramid_pupil / 2 + 1, side = 2 * reach + 1;
    int best = -1;
    float best_score = 0.1F;
    for (int i = 0; i < side * side; ++i) {
      const int x =
          level.left + static_cast<int>((point_x + 0.5F) / level.scale) + i % side - reach;
      const int y = level.top + static_cast<int>((point_y + 0.5F) / level.scale) + i / side - reach;
      if (level.holds(x, y) && rounded_score(x, y) > best_score)
        best_score = rounded_score(x, y), best = y * job.input.width + x;
    }
    return best;
  }

  __host__ __device__ bool has_partner(const Candidate& eye) const {
    for (int i = fix.size; i < count(); ++i) {
      if (are_a_pair(eye, candidates[i]) && log_odds(candidates[i]) > 0) return true;
    }
    return false;
  }

  /// Whether it lies just above or below two sure eyes, where a face has nostrils and lips.
  __host__ __device__ bool lies_on_a_face(Circle circle) const {
    for (int i = fix.size; i < count(); ++i) {
      if (log_odds(candidates[i]) < 4) continue;
      for (int k = fix.size; k < i; ++k) {
        if (!are_a_pair(candidates[i], candidates[k]) || log_odds(candidates[k]) < 4) continue;
        const Circle one = candidates[i].circle, other = candidates[k].circle;
        const float dx = other.x - one.x, dy = other.y - one.y, square = dx * dx + dy * dy;
        // In units of the distance between the eyes.
        const float along = ((circle.x - one.x) * dx + (circle.y - one.y) * dy) / square;
        const float across = fabsf((circle.y - one.y) * dx - (circle.x - one.x) * dy) / square;
        if (along > 0 && along < 1 && across > 0.3F && across < 1.3F) return true;
      }
    }
    return false;
  }

  /// Of like size, and as far apart as the eyes of one face.
  __host__ __device__ static bool are_a_pair(const Candidate& one, const Candidate& other) {
    const float larger = fmaxf(one.circle.radius, other.circle.radius),
                smaller = fminf(one.circle.radius, other.circle.radius);
    const float distance = one.circle.distance_to(other.circle.x, other.circle.y);
    return larger < 1.35F * smaller && distance > 5 * (larger + smaller) &&
           distance < 18 * (larger + smaller);
  }

  /// A strict order, whatever order the candidates came in. A click never moves a found eye.
  __host__ __device__ bool is_better(int number, int other_number) const {
    const Candidate &one = candidates[number], &other = candidates[other_number];
    if (one.is_clicked != other.is_clicked) return other.is_clicked;
    if (one.is_clicked) return number < other_number;
    return log_odds(one) != log_odds(other) ? log_odds(one) > log_odds(other)
                                            : one.place < other.place;
  }
};

}  // namespace warplens::redeye
