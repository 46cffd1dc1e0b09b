// Multigrid, cell by cell. The CPU versions and the top rung share these steps.
//
// A sweep quickly removes the rough part of an error, and hardly touches the smooth part. On a grid
// of half the size that part is twice as rough, so it is handed down, level by level, to a single
// cell. One trip down and up is a V-cycle. Conjugate gradients choose how far to follow each
// cycle's correction, which makes up for what the coarse grids cannot see of a ragged mask.
#pragma once

#include "clone/clone.hpp"

namespace warplens::clone {

/// The three channels are solved together.
struct Rgb {
  float r, g, b;

  __host__ __device__ Rgb operator+(Rgb other) const {
    return {r + other.r, g + other.g, b + other.b};
  }
  __host__ __device__ Rgb operator-(Rgb other) const {
    return {r - other.r, g - other.g, b - other.b};
  }
  __host__ __device__ Rgb operator*(float factor) const {
    return {r * factor, g * factor, b * factor};
  }
  __host__ __device__ float dot(Rgb other) const { return r * other.r + g * other.g + b * other.b; }
};

/// A cell's equation, as a network of conductances. All are 0 for a cell outside the interior.
struct alignas(16) Links {
  float right, below;  ///< To its neighbours.
  float border;        ///< To the fixed pixels around the interior.
  float inverse;       ///< One over the sum of all five.
};

/// A grid that is coloured like a chessboard, in red and black. Its sides are even, and it has a
/// margin of zeros one cell wide, so no step needs to test for an edge.
struct Level {
  int width, height;
  Links* links;
  Rgb* residual;    ///< By how much each cell's equation is not yet met.
  Rgb* correction;  ///< What the cycle would add to each cell.

  __host__ __device__ int stride() const { return width + 2; }
  __host__ __device__ int cells() const { return stride() * (height + 2); }
  __host__ __device__ int index(int x, int y) const { return (y + 1) * stride() + x + 1; }
  /// The columns of the red and the black cell in a row's pair of this number.
  __host__ __device__ static int red(int pair, int y) { return 2 * pair + y % 2; }
  __host__ __device__ static int black(int pair, int y) { return 2 * pair + 1 - y % 2; }

  /// The sum over a cell's four neighbours of `value(index, dx, dy)`, each times its link.
  template <class Value>
  __host__ __device__ Rgb around(int i, Value value) const {
    const int up = i - stride();
    return value(i - 1, -1, 0) * links[i - 1].right + value(i + 1, 1, 0) * links[i].right +
           value(up, 0, -1) * links[up].below + value(i + stride(), 0, 1) * links[i].below;
  }
  __host__ __device__ Rgb corrections_around(int i) const {
    return around(i, [&](int other, int, int) { return correction[other]; });
  }
  /// A red cell's correction before any neighbour has one. It is cheaper to work out than to store.
  __host__ __device__ Rgb first_guess(int i) const { return residual[i] * links[i].inverse; }
};

/// The numbers of conjugate gradients that belong to the whole patch. All start at 0.
struct Progress {
  double agreement;  ///< residual · correction.
  double previous_agreement;
  double curvature;  ///< direction · effect.
  float largest;     ///< The largest squared length of a correction.
  int done;

  /// A correction of a fifth of a level, where 1 stands for 510 levels.
  static constexpr float small_enough = 0.2F / 510;

  __host__ __device__ void end_cycle() {
    *this = {0, agreement, 0, 0, largest < small_enough * small_enough ? 1 : 0};
  }
};

struct Multigrid {
  Field field;
  int depth = 0;
  Level levels[16] = {};
  Rgb* direction;  ///< In which the values move next.
  Rgb* effect;     ///< What a move in that direction does to the residual.
  Progress* progress;
  Span<Links> link_memory;  ///< Of all levels. Every run starts by zeroing these two.
  Span<Rgb> colour_memory;

  Multigrid(const Job& job, Setup& setup);

  /// A small patch takes about 8 cycles, and a large, ragged one about 20. A GPU cannot be asked
  /// when to stop, so it is given twice what the worst masks need, and the spare cycles do nothing.
  int most_cycles() const { return depth < 8 ? 18 : 5 * depth - 22; }

  /// For the window, before the first cycle and after each.
  void show(Run& run, int cycles_done) const {
    run.show_step("cycle", cycles_done, most_cycles(), Span<float>{field.values[0], field.size()});
  }

  /// The finest level's equation and residual, from the field as the stage "start" left it.
  __host__ __device__ void start(int x, int y) const {
    const int height = field.height / 3, here = y * field.width + x;
    const auto is_free = [&](int cell) { return !std::isnan(field.guide[cell]); };
    if (x >= field.width || y >= height || !is_free(here)) return;
    const auto value = [&](int cell) {
      const float* red = field.values[0] + cell;
      return Rgb{red[0], red[field.width * height], red[2 * field.width * height]};
    };
    const int others[] = {here + 1, here + field.width, here - 1, here - field.width};
    Rgb residual{};
    float border = 0;
    for (const int other : others) {
      residual = residual + (value(other) - value(here));
      border += is_free(other) ? 0 : 1;
    }
    const int i = levels[0].index(x, y);
    levels[0].residual[i] = residual;
    levels[0].links[i] = {is_free(others[0]) ? 1.0F : 0, is_free(others[1]) ? 1.0F : 0, border,
                          0.25F};
  }

  /// Turns the correction into a direction that undoes none of the earlier ones. Returns the
  /// cell's part of the curvature.
  __host__ __device__ float turn(int x, int y, float keep) const {
    const Level& level = levels[0];
    const int i = level.index(x, y);
    const Rgb own = level.correction[i];
    direction[i] = own + direction[i] * keep;
    effect[i] =
        level.around(i, [&](int other, int, int) { return own - level.correction[other]; }) +
        own * level.links[i].border + effect[i] * keep;
    return direction[i].dot(effect[i]);
  }
  __host__ __device__ float share_to_keep() const {
    return ratio(progress->agreement, progress->previous_agreement);
  }

  __host__ __device__ void move(int x, int y, float distance) const {
    const int plane = field.size() / 3, i = levels[0].index(x, y);
    if (x >= field.width || y >= field.height / 3) return;
    float* red = field.values[0] + y * field.width + x;
    red[0] += direction[i].r * distance;
    red[plane] += direction[i].g * distance;
    red[2 * plane] += direction[i].b * distance;
    levels[0].residual[i] = levels[0].residual[i] - effect[i] * distance;
  }
  __host__ __device__ float best_distance() const {
    return ratio(progress->agreement, progress->curvature);
  }

  __host__ __device__ static float ratio(double above, double below) {
    return below > 0 ? static_cast<float>(above) / static_cast<float>(below) : 0;
  }
};

/// The equation of a coarse cell, from the four cells that it covers.
__host__ __device__ inline void coarsen(const Level& fine, const Level& coarse, int x, int y) {
  const auto links = [&](int dx, int dy) { return fine.links[fine.index(2 * x + dx, 2 * y + dy)]; };
  // Two links side by side, over twice the distance.
  const auto right = [&](int dx) { return (links(dx, 0).right + links(dx, 1).right) / 2; };
  const auto below = [&](int dy) { return (links(0, dy).below + links(1, dy).below) / 2; };
  const float sum =
      links(0, 0).border + links(1, 0).border + links(0, 1).border + links(1, 1).border;
  // The way to the border is longer from the middle of the larger cell.
  const float border = sum / (1 + sum / 4);
  const float all = right(-1) + right(1) + below(-1) + below(1) + border;
  coarse.links[coarse.index(x, y)] = {right(1), below(1), border, all > 0 ? 1 / all : 0};
}

/// On the way down: a sweep over the red cells, which is only imagined, and then the black ones.
__host__ __device__ inline void smooth_down(const Level& level, int pair, int y) {
  const int i = level.index(Level::black(pair, y), y);
  const Rgb around = level.around(i, [&](int other, int, int) { return level.first_guess(other); });
  level.correction[i] = (level.residual[i] + around) * level.links[i].inverse;
}

/// Hands a coarse cell what is left of the residual, which lies only in the two red cells.
__host__ __device__ inline void hand_down(const Level& fine, const Level& coarse, int x, int y) {
  coarse.residual[coarse.index(x, y)] = fine.corrections_around(fine.index(2 * x, 2 * y)) +
                                        fine.corrections_around(fine.index(2 * x + 1, 2 * y + 1));
}

/// On the way up: the red cells take the coarse correction, and the black ones are swept.
__host__ __device__ inline void take_up(const Level& fine, const Level& coarse, int pair, int y) {
  const int x = Level::black(pair, y), i = fine.index(x, y);
  const Rgb around = fine.around(i, [&](int other, int dx, int dy) {
    return fine.first_guess(other) + coarse.correction[coarse.index((x + dx) >> 1, (y + dy) >> 1)];
  });
  fine.correction[i] = (fine.residual[i] + around) * fine.links[i].inverse;
}

/// And last the red ones, so that the way up mirrors the way down.
__host__ __device__ inline void smooth_up(const Level& level, int pair, int y) {
  const int i = level.index(Level::red(pair, y), y);
  level.correction[i] = (level.residual[i] + level.corrections_around(i)) * level.links[i].inverse;
}

/// The whole of `converged` for a CPU version.
Launch prepare_multigrid_on_cpu(const Job& job, Setup& setup);

}  // namespace warplens::clone
