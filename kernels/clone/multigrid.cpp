// The layout of the levels, and the cycles on the CPU.
#include "clone/multigrid.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace warplens::clone {

Multigrid::Multigrid(const Job& job, Setup& setup) : field(job.patch, setup) {
  size_t cells = 0;
  for (int width = job.patch.width, height = job.patch.height;;
       width = divide_up(width, 2), height = divide_up(height, 2)) {
    levels[depth] = {round_up(width, 2), round_up(height, 2), nullptr, nullptr, nullptr};
    cells += levels[depth++].cells();
    if (width == 1 && height == 1) break;
  }
  link_memory = setup.scratch<Links>(cells);
  colour_memory = setup.scratch<Rgb>(2 * (cells + levels[0].cells()));
  progress = setup.scratch<Progress>(1).data;

  Links* links = link_memory.data;
  Rgb* colours = colour_memory.data;
  const auto take_colours = [&](const Level& level) {
    return std::exchange(colours, colours + level.cells());
  };
  for (Level& level : Span<Level>{levels, depth}) {
    level.links = std::exchange(links, links + level.cells());
    level.residual = take_colours(level);
    level.correction = take_colours(level);
  }
  direction = take_colours(levels[0]);
  effect = take_colours(levels[0]);
}

namespace {

class Solver {
 public:
  Solver(const Multigrid& grids, Processor processor, Run& run)
      : grids_(&grids), processor_(processor), run_(&run) {}

  void solve() const {
    const Multigrid& grids = *grids_;
    std::ranges::fill(grids.link_memory, Links{});
    std::ranges::fill(grids.colour_memory, Rgb{});
    Progress& progress = *grids.progress = {};
    const Level& top = grids.levels[0];
    each(top.width, top.height, [&](int x, int y) { grids.start(x, y); });
    for (const Level* fine = &top; fine != &top + grids.depth - 1; ++fine)
      each(fine->width / 2, fine->height / 2, [&](int x, int y) { coarsen(*fine, fine[1], x, y); });

    grids.show(*run_, 0);
    for (int cycle = 1; progress.done == 0 && cycle <= grids.most_cycles(); ++cycle) {
      v_cycle();
      follow_correction(progress);
      progress.end_cycle();
      grids.show(*run_, cycle);
    }
  }

 private:
  void each_row(int width, int height, const auto& visit) const {
    const auto rows = [&](int top, int bottom) {
      for (int y = top; y < bottom; ++y) visit(y);
    };
    // Waking the cores costs more than a small level does.
    constexpr int cells_per_task = 1 << 14;
    run_->stop_if_cancelled();
    if (processor_ == Processor::one_core || width * height <= cells_per_task) {
      rows(0, height);
    } else {
      run_->parallel_for(height, divide_up(cells_per_task, width), rows);
    }
  }

  void each(int width, int height, const auto& visit) const {
    each_row(width, height, [&](int y) {
      for (int x = 0; x < width; ++x) visit(x, y);
    });
  }

  void v_cycle() const {
    const Level* const bottom = grids_->levels + grids_->depth - 1;
    for (const Level* level = grids_->levels; level != bottom; ++level) {
      const Level fine = level[0];
      const Level coarse = level[1];
      each(fine.width / 2, fine.height, [=](int pair, int y) { smooth_down(fine, pair, y); });
      each(fine.width / 2, fine.height / 2, [=](int x, int y) { hand_down(fine, coarse, x, y); });
    }
    smooth_up(*bottom, 0, 0);
    for (const Level* level = bottom; level != grids_->levels; --level) {
      const Level fine = level[-1];
      const Level coarse = level[0];
      each(fine.width / 2, fine.height, [=](int pair, int y) { take_up(fine, coarse, pair, y); });
      each(fine.width / 2, fine.height, [=](int pair, int y) { smooth_up(fine, pair, y); });
    }
  }

  void follow_correction(Progress& progress) const {
    const Multigrid& grids = *grids_;
    const Level top = grids.levels[0];
    // A sum for each row keeps the result the same on any number of cores.
    std::vector<double> sums(top.height);
    std::vector<float> largest(top.height);
    each_row(top.width, top.height, [&](int y) {
      double sum = 0;
      float most = 0;
      for (int i = top.index(0, y); i < top.index(top.width, y); ++i) {
        sum += top.residual[i].dot(top.correction[i]);
        most = std::max(most, top.correction[i].dot(top.correction[i]));
      }
      sums[y] = sum;
      largest[y] = most;
    });
    progress.agreement = std::reduce(sums.begin(), sums.end());
    progress.largest = std::ranges::max(largest);

    each_row(top.width, top.height, [&, keep = grids.share_to_keep()](int y) {
      double sum = 0;
      for (int x = 0; x < top.width; ++x) sum += grids.turn(x, y, keep);
      sums[y] = sum;
    });
    progress.curvature = std::reduce(sums.begin(), sums.end());
    each(top.width, top.height,
         [&, distance = grids.best_distance()](int x, int y) { grids.move(x, y, distance); });
  }

  const Multigrid* grids_;
  Processor processor_;
  Run* run_;
};

}  // namespace

Launch prepare_multigrid_on_cpu(const Job& job, Setup& setup) {
  const Multigrid grids(job, setup);
  const Launch cycles = setup.launch(
      [=, processor = setup.processor()](Run& run) { Solver(grids, processor, run).solve(); });
  return with_start_and_paste_on_cpu(job, grids.field, cycles, grids.field.values[0], setup);
}

}  // namespace warplens::clone
