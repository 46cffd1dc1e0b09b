// A cascade of Haar features (Viola and Jones, 2001), which says whether a window shows an eye.
// The trained numbers are OpenCV's. cmake/convert_cascade.cpp turns its files into these tables.
#pragma once

#include <cmath>

#include "core/views.hpp"

namespace warplens::redeye {

inline constexpr int window_side = 20;
/// A patch is a little larger than a window, so that the window can shift in it.
inline constexpr int patch_side = 24;
inline constexpr int table_side = patch_side + 1;
inline constexpr int table_size = table_side * table_side;

/// A question in a decision tree: is a weighted sum of up to three rectangles under a threshold?
struct HaarNode {
  uint16_t corners[3][4];  ///< In a Patch's sums. The second and third are subtracted.
  int8_t weights[3];
  int8_t tree_size;  ///< The number of nodes in its tree.
  int8_t next[2];    ///< For yes and for no: a node of the tree, or 0 to end with a vote.
  float votes[2];
  float threshold;
};

/// A window is rejected by the first stage whose trees give it too few votes.
struct HaarStage {
  int end;  ///< The node after its last.
  float threshold;
};

struct Cascade {
  Span<const HaarNode> nodes;
  Span<const HaarStage> stages;
};

/// On the host. The second was also trained on eyes behind glasses.
Cascade eye_cascade();
Cascade eyeglasses_cascade();

/// A grey patch as summed-area tables, from which four reads give the sum of any rectangle.
struct Patch {
  uint8_t levels[patch_side][patch_side];
  int sums[2 * table_size];  ///< For upright rectangles, and then for those turned by 45 degrees.
  int squares[table_size];

  /// Call it once `levels` is filled.
  template <class Team>
  __host__ __device__ void make_tables() {
    int* const turned = sums + table_size;
    for (int y = Team::member(); y < table_side; y += Team::size) {
      int sum = 0, square = 0;
      for (int x = 0; x < table_side; ++x) {
        const int level = x > 0 && y > 0 ? levels[y - 1][x - 1] : 0;
        sums[y * table_side + x] = sum += level;
        squares[y * table_side + x] = square += level * level;
        turned[y * table_side + x] = 0;
      }
    }
    Team::wait();
    for (int y = 2; y < table_side; ++y) {
      for (int x = 1 + Team::member(); x < table_side; x += Team::size) {
        const int i = y * table_side + x, above = i - table_side;
        sums[i] += sums[above];
        squares[i] += squares[above];
        if (x == patch_side) continue;  // What lies on the edges cancels in every rectangle.
        turned[i] = turned[above - 1] + turned[above + 1] - turned[above - table_side] +
                    levels[y - 1][x - 1] + levels[y - 2][x - 1];
      }
      Team::wait();
    }
  }

  __host__ __device__ bool shows_eye(const Cascade& cascade, int left, int top) const {
    const int* const window = sums + top * table_side + left;
    const float contrast = contrast_of(left, top);
    if (contrast == 0) return false;
    int tree = 0;
    for (const HaarStage& stage : cascade.stages) {
      float votes = 0;
      for (; tree < stage.end; tree += cascade.nodes[tree].tree_size)
        votes += vote(&cascade.nodes[tree], window, contrast);
      if (votes < stage.threshold) return false;
    }
    return true;
  }

 private:
  /// The standard deviation inside a window's rim, times that area. 0 for a nearly flat one.
  __host__ __device__ float contrast_of(int left, int top) const {
    constexpr int side = window_side - 2, area = side * side;
    const auto inside = [&](const int* table) -> int64_t {
      const int* corner = table + (top + 1) * table_side + left + 1;
      return corner[0] - corner[side] - corner[side * table_side] +
             corner[side * table_side + side];
    };
    const float contrast =
        sqrtf(static_cast<float>(area * inside(squares) - inside(sums) * inside(sums)));
    return contrast > 4 * area ? contrast : 0;
  }

  __host__ __device__ static float vote(const HaarNode* tree, const int* window, float contrast) {
    for (const HaarNode* node = tree;;) {
      int sum = 0;
      for (int i = 0; i < 3; ++i) {
        const uint16_t* at = node->corners[i];
        sum += node->weights[i] * (window[at[0]] - window[at[1]] - window[at[2]] + window[at[3]]);
      }
      const int answer = static_cast<float>(sum) < node->threshold * contrast ? 0 : 1;
      if (node->next[answer] == 0) return node->votes[answer];
      node = tree + node->next[answer];
    }
  }
};

}  // namespace warplens::redeye
