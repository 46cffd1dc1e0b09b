// A better algorithm: multigrid.
//
// A Jacobi sweep carries the border's colour one pixel further, so a patch twice as wide needs four
// times as many sweeps. Multigrid also sweeps ever smaller copies of the problem (multigrid.hpp),
// where one step crosses many pixels. Ten or twenty cycles solve a patch of any size.
//
// Watch the time against on-chip, with method=converged. These kernels are plain ones, and they
// win.
#include "clone/multigrid.hpp"
#include "core/graph.cuh"
#include "core/team.hpp"

namespace warplens::clone {
namespace {

constexpr int threads = 256;
/// A level of up to this many cells is not worth a launch for each step.
constexpr int small_level = 1024;
using Block = WholeBlock<threads>;

/// This thread's place among width × height, unless it has none or the solution is already found.
__device__ bool find_place(const Multigrid& grids, int width, int height, int& x, int& y) {
  x = thread_x() % width, y = thread_x() / width;
  return y < height && !grids.progress->done;
}

__global__ void start_level(const __grid_constant__ Multigrid grids) {
  const Level& top = grids.levels[0];
  if (int x, y; find_place(grids, top.width, top.height, x, y)) grids.start(x, y);
}

__global__ void coarsen_level(const __grid_constant__ Multigrid grids, Level fine, Level coarse) {
  if (int x, y; find_place(grids, fine.width / 2, fine.height / 2, x, y))
    coarsen(fine, coarse, x, y);
}

__global__ void sweep_down(const __grid_constant__ Multigrid grids, Level level) {
  if (int pair, y; find_place(grids, level.width / 2, level.height, pair, y))
    smooth_down(level, pair, y);
}

__global__ void go_down(const __grid_constant__ Multigrid grids, Level fine, Level coarse) {
  if (int x, y; find_place(grids, fine.width / 2, fine.height / 2, x, y))
    hand_down(fine, coarse, x, y);
}

__global__ void go_up(const __grid_constant__ Multigrid grids, Level fine, Level coarse) {
  if (int pair, y; find_place(grids, fine.width / 2, fine.height, pair, y))
    take_up(fine, coarse, pair, y);
}

__global__ void sweep_up(const __grid_constant__ Multigrid grids, Level level) {
  if (int pair, y; find_place(grids, level.width / 2, level.height, pair, y))
    smooth_up(level, pair, y);
}

/// The bottom of the V in one block, where a barrier does what the end of a launch does above.
__global__ void cycle_small_levels(const __grid_constant__ Multigrid grids, int first) {
  if (grids.progress->done) return;
  const auto each = [](int width, int height, auto visit) {
    for (int i = threadIdx.x; i < width * height; i += threads) visit(i % width, i / width);
    __syncthreads();  // The next step reads what this one wrote.
  };
  for (int depth = first; depth < grids.depth - 1; ++depth) {
    const Level fine = grids.levels[depth], coarse = grids.levels[depth + 1];
    each(fine.width / 2, fine.height, [&](int pair, int y) { smooth_down(fine, pair, y); });
    each(fine.width / 2, fine.height / 2, [&](int x, int y) { hand_down(fine, coarse, x, y); });
  }
  each(1, 1, [&](int, int) { smooth_up(grids.levels[grids.depth - 1], 0, 0); });
  for (int depth = grids.depth - 2; depth >= first; --depth) {
    const Level fine = grids.levels[depth], coarse = grids.levels[depth + 1];
    each(fine.width / 2, fine.height, [&](int pair, int y) { take_up(fine, coarse, pair, y); });
    each(fine.width / 2, fine.height, [&](int pair, int y) { smooth_up(fine, pair, y); });
  }
}

// Conjugate gradients. The first two kernels stride over the cells, so that few blocks add to a
// sum.

__global__ void measure_correction(const __grid_constant__ Multigrid grids) {
  if (grids.progress->done) return;
  const Level& top = grids.levels[0];
  float agreement = 0, largest = 0;
  for (int i = thread_x(); i < top.cells(); i += threads_in_grid()) {
    agreement += top.residual[i].dot(top.correction[i]);
    largest = fmaxf(largest, top.correction[i].dot(top.correction[i]));
  }
  agreement = Block::sum(agreement), largest = Block::largest(largest);
  if (threadIdx.x != 0) return;
  atomicAdd(&grids.progress->agreement, double{agreement});
  // The bits of floats that are not negative are in the same order as the floats.
  atomicMax(reinterpret_cast<int*>(&grids.progress->largest), __float_as_int(largest));
}

__global__ void choose_direction(const __grid_constant__ Multigrid grids) {
  if (grids.progress->done) return;
  const Level& top = grids.levels[0];
  const float keep = grids.share_to_keep();
  float curvature = 0;
  for (int i = thread_x(); i < top.width * top.height; i += threads_in_grid())
    curvature += grids.turn(i % top.width, i / top.width, keep);
  curvature = Block::sum(curvature);
  if (threadIdx.x == 0) atomicAdd(&grids.progress->curvature, double{curvature});
}

__global__ void move_values(const __grid_constant__ Multigrid grids) {
  const Level& top = grids.levels[0];
  if (int x, y; find_place(grids, top.width, top.height, x, y))
    grids.move(x, y, grids.best_distance());
}

__global__ void end_cycle(Progress* progress) { progress->end_cycle(); }

/// For a thread per `cells_per_thread` cells.
int blocks_for(const Level& level, int cells_per_thread) {
  return divide_up(level.width * level.height / cells_per_thread, threads);
}

void enqueue_cycle(const Multigrid& grids, int striding_blocks, cudaStream_t stream) {
  const Level* levels = grids.levels;
  int depth = 0;
  for (; levels[depth].width * levels[depth].height > small_level; ++depth) {
    const Level fine = levels[depth], coarse = levels[depth + 1];
    sweep_down<<<blocks_for(fine, 2), threads, 0, stream>>>(grids, fine);
    go_down<<<blocks_for(fine, 4), threads, 0, stream>>>(grids, fine, coarse);
  }
  cycle_small_levels<<<1, threads, 0, stream>>>(grids, depth);
  for (; depth > 0; --depth) {
    const Level fine = levels[depth - 1], coarse = levels[depth];
    go_up<<<blocks_for(fine, 2), threads, 0, stream>>>(grids, fine, coarse);
    sweep_up<<<blocks_for(fine, 2), threads, 0, stream>>>(grids, fine);
  }
  measure_correction<<<striding_blocks, threads, 0, stream>>>(grids);
  choose_direction<<<striding_blocks, threads, 0, stream>>>(grids);
  move_values<<<blocks_for(levels[0], 1), threads, 0, stream>>>(grids);
  end_cycle<<<1, 1, 0, stream>>>(grids.progress);
}

Launch prepare(const Job& job, Setup& setup) {
  const Multigrid grids(job, setup);
  const int striding_blocks =
      min(blocks_for(grids.levels[0], 1), resident_blocks(choose_direction, threads));
  const Launch cycle = Launch::of(setup.keep<Graph>(
      [&](cudaStream_t stream) { enqueue_cycle(grids, striding_blocks, stream); }));
  const Launch cycles = setup.launch([=](Run& run) {
    run.zero(grids.link_memory);
    run.zero(grids.colour_memory);
    run.zero(Span<Progress>{grids.progress, 1});
    start_level<<<blocks_for(grids.levels[0], 1), threads, 0, run.stream>>>(grids);
    for (int depth = 0; depth < grids.depth - 1; ++depth) {
      const Level fine = grids.levels[depth], coarse = grids.levels[depth + 1];
      coarsen_level<<<blocks_for(fine, 4), threads, 0, run.stream>>>(grids, fine, coarse);
    }
    grids.show(run, 0);
    for (int number = 1; number <= grids.most_cycles(); ++number) {
      cycle(run);
      grids.show(run, number);
    }
  });
  return with_start_and_paste_on_gpu(job, grids.field, cycles, grids.field.values[0], setup);
}

const Registration registration{prepare,
                                {.idea = "A better algorithm: multigrid",
                                 .block_sizes = only_block_size(threads),
                                 .steps = Steps::shown,
                                 .method = "converged"}};

}  // namespace
}  // namespace warplens::clone
