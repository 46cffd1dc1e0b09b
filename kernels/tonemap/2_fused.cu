// Fewer trips through memory.
//
// The first kernel finds the range while each log luminance is still in a register, so the reduce
// stage is gone. The last one works the logarithm out again, which costs less than reading it
// back. Both keep several loads in flight.
//
// Watch the stages: every byte not moved is time saved, and arithmetic is nearly free.
#include "reduce/grid_range.cuh"
#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {
namespace {

constexpr int pixels_in_flight = 4;

/// Calls `visit(index, pixel)` for this thread's pixels of a tile, having loaded them all first.
template <class Visit>
__device__ void visit_tile(ImageView<const float4> input, int tile, Visit visit) {
  const int first = tile * pixels_in_flight * blockDim.x + threadIdx.x;
  const int last = input.pixel_count() - 1;
  float4 pixels[pixels_in_flight];
#pragma unroll
  for (int i = 0; i < pixels_in_flight; ++i) {
    pixels[i] = __ldcs(&input.data[min(first + i * static_cast<int>(blockDim.x), last)]);
  }
#pragma unroll
  for (int i = 0; i < pixels_in_flight; ++i) {
    const int index = first + i * blockDim.x;
    if (index <= last) visit(index, pixels[i]);
  }
}

__global__ void luminance_and_range(ImageView<const float4> input, int tiles, Intermediates between,
                                    reduce::GridRange grid) {
  reduce::Range range = reduce::empty_range();
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    // Going backwards leaves the first values in the L2 cache, where the histogram starts.
    visit_tile(input, tiles - 1 - tile, [&](int index, float4 pixel) {
      const float log_y = log_luminance(pixel);
      between.log_luminances[index] = log_y;
      range = reduce::merge(range, log_y);
    });
  }
  grid.contribute(range, between.range);
}

__global__ void map_tile(ImageView<const float4> input, Intermediates between,
                         ImageView<uchar4> output) {
  const Curve curve = between.curve();
  visit_tile(input, blockIdx.x, [&](unsigned index, float4 pixel) {
    // Rows without padding need no division.
    const unsigned padding = output.stride - output.width;
    output.data[padding == 0 ? index : index + index / output.width * padding] =
        curve.map(pixel, log_luminance(pixel));
  });
}

Launch prepare(const Job& job, Setup& setup) {
  const int threads = setup.block_size();
  const int tiles = divide_up(job.input.pixel_count(), pixels_in_flight * threads);
  const int blocks = min(tiles, resident_blocks(luminance_and_range, threads));
  const Intermediates between(job, setup);
  const reduce::GridRange grid(setup, blocks);
  const Launch count = setup.prepare(between.histogram_job());
  const Launch accumulate = setup.prepare(between.scan_job());
  return setup.launch([=](Run& run) {
    run.stage("luminance", [&] {
      run.zero(grid.finished_blocks);
      luminance_and_range<<<blocks, threads, 0, run.stream>>>(job.input, tiles, between, grid);
    });
    run.stage("histogram", [&] { count(run); });
    run.stage("scan", [&] { accumulate(run); });
    run.stage("map",
              [&] { map_tile<<<tiles, threads, 0, run.stream>>>(job.input, between, job.output); });
  });
}

const Registration registration{prepare,
                                {.idea = "Stages fused, fewer bytes moved",
                                 .block_sizes = whole_warps(256),
                                 .stage_choices = {"histogram", "scan"}}};

}  // namespace
}  // namespace warplens::tonemap
