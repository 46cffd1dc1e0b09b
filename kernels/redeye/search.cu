// The stages that `auto` puts around a version's match and sort, for the GPU and for the CPU.
#include <algorithm>

#include "core/team.hpp"
#include "redeye/darken.hpp"

namespace warplens::redeye {
namespace {

constexpr int threads = 256;
/// Real pupils score over 0.3, and rank among the first few of a picture.
constexpr float least_score = 0.25F;
constexpr int most_candidates = 512;

struct Stages {
  Search search;
  Confirmation confirmation;
  ImageView<uchar4> sheet;

  /// Lists a candidate that is an eye, and repairs it.
  template <class Team>
  __host__ __device__ void repair(int number) const {
    EyeRecord* record = confirmation.list(number);
    if (record == nullptr) return;
    const Candidate eye = confirmation.candidates[number];
    const bool is_kept = confirmation.is_kept(eye.circle);
    if (Team::member() == 0)
      *record = {eye.circle.x, eye.circle.y, 2 * eye.circle.radius, is_kept ? 0.0F : 1.0F};
    if (!is_kept) darken_eye<Team>(eye, search.input, search.output);
  }
};

__global__ void make_level(const __grid_constant__ Pyramid pyramid, int number,
                           ImageView<uchar4> sheet) {
  const ImageView<uchar4> level = pyramid.levels[number].colours;
  const int i = thread_x();
  if (i < level.pixel_count()) pyramid.make_pixel(number, i % level.width, i / level.width, sheet);
}

__global__ void examine_candidates(const __grid_constant__ Confirmation confirmation) {
  if (thread_x() < confirmation.count()) confirmation.examine(thread_x());
}

/// A warp per patch.
__global__ void run_cascades(const __grid_constant__ Confirmation confirmation) {
  __shared__ Patch patch;
  for (int i = blockIdx.x; i < confirmation.count() * patches_per_candidate; i += gridDim.x) {
    Candidate& candidate = confirmation.candidates[i / patches_per_candidate];
    if (!Confirmation::needs_cascades(candidate)) continue;
    const int2 hits =
        confirmation.count_hits<WholeBlock<warp_size>>(candidate, i % patches_per_candidate, patch);
    if (threadIdx.x == 0)
      atomicAdd(&candidate.hits[0], hits.x), atomicAdd(&candidate.hits[1], hits.y);
  }
}

__global__ void judge_candidates(const __grid_constant__ Confirmation confirmation) {
  if (thread_x() < confirmation.count()) confirmation.judge(thread_x());
}

__global__ void drop_duplicates(const __grid_constant__ Confirmation confirmation) {
  if (thread_x() < confirmation.count()) confirmation.drop_duplicate(thread_x());
}

/// A block per candidate.
__global__ void repair_eyes(const __grid_constant__ Stages stages) {
  if (static_cast<int>(blockIdx.x) < stages.confirmation.count())
    stages.repair<WholeBlock<threads>>(blockIdx.x);
}

void run_on_gpu(const Stages& stages, Launch match_and_sort, Run& run) {
  const Confirmation& confirmation = stages.confirmation;
  const Search& search = stages.search;
  run.stage("pyramid", [&] {
    run.zero(Span<uchar4>{stages.sheet.data,
                          static_cast<int>(stages.sheet.stride) * stages.sheet.height});
    run.zero(Span<int>{confirmation.job.repair.found_count, 1});
    for (int number = 0; number < confirmation.pyramid.depth; ++number) {
      const int pixels = confirmation.pyramid.levels[number].colours.pixel_count();
      make_level<<<divide_up(pixels, threads), threads, 0, run.stream>>>(confirmation.pyramid,
                                                                         number, stages.sheet);
    }
  });
  match_and_sort(run);
  const int room = confirmation.fix.size + confirmation.job.repair.count;
  const int warps = divide_up(room, warp_size);
  run.stage("confirm", [&] {
    examine_candidates<<<warps, warp_size, 0, run.stream>>>(confirmation);
    run_cascades<<<std::min(32 * room, 4096), warp_size, 0, run.stream>>>(confirmation);
    judge_candidates<<<warps, warp_size, 0, run.stream>>>(confirmation);
    drop_duplicates<<<warps, warp_size, 0, run.stream>>>(confirmation);
  });
  run.stage("repair", [&] {
    run.zero(search.eyes);
    check_cuda(cudaMemcpyAsync(search.output.data, search.input.data,
                               search.input.stride * search.input.height * sizeof(uchar4),
                               cudaMemcpyDeviceToDevice, run.stream));
    repair_eyes<<<room, threads, 0, run.stream>>>(stages);
  });
}

void confirm_on_cpu(const Confirmation& confirmation, int number) {
  confirmation.examine(number);
  Candidate& candidate = confirmation.candidates[number];
  Patch patch;
  for (int i = 0; i < patches_per_candidate && Confirmation::needs_cascades(candidate); ++i) {
    const int2 hits = confirmation.count_hits<OneThread>(candidate, i, patch);
    candidate.hits[0] += hits.x, candidate.hits[1] += hits.y;
  }
}

void run_on_cpu(const Stages& stages, Launch match_and_sort, Processor processor, Run& run) {
  const Confirmation& confirmation = stages.confirmation;
  const Search& search = stages.search;
  const auto each = [&](int count, int grain, const auto& visit) {
    run.parallel_for(count, processor == Processor::one_core ? std::max(count, 1) : grain,
                     [&](int begin, int end) {
                       for (int i = begin; i < end; ++i) visit(i);
                     });
  };
  run.stage("pyramid", [&] {
    each(stages.sheet.height, 64,
         [&](int y) { std::fill_n(stages.sheet.row(y), stages.sheet.width, uchar4{}); });
    *confirmation.job.repair.found_count = 0;
    for (int number = 0; number < confirmation.pyramid.depth; ++number) {
      const Pyramid pyramid = confirmation.pyramid;
      const ImageView<uchar4> level = pyramid.levels[number].colours;
      each(level.height, 32, [&](int y) {
        for (int x = 0; x < level.width; ++x) pyramid.make_pixel(number, x, y, stages.sheet);
      });
    }
  });
  match_and_sort(run);
  run.stage("confirm", [&] {
    each(confirmation.count(), 1, [&](int i) { confirm_on_cpu(confirmation, i); });
    for (int i = 0; i < confirmation.count(); ++i) confirmation.judge(i);
    for (int i = 0; i < confirmation.count(); ++i) confirmation.drop_duplicate(i);
  });
  run.stage("repair", [&] {
    std::fill(search.eyes.begin(), search.eyes.end(), EyeRecord{});
    std::copy_n(search.input.data, search.input.stride * search.input.height, search.output.data);
    for (int i = 0; i < confirmation.count(); ++i) stages.repair<OneThread>(i);
  });
}

Pyramid allocate_pyramid(ImageView<const uchar4> input, Setup& setup) {
  Pyramid pyramid = Pyramid::lay_out(input.width, input.height);
  pyramid.levels[0].colours = {const_cast<uchar4*>(input.data), input.width, input.height,
                               input.stride};
  for (PyramidLevel& level : Span<PyramidLevel>{pyramid.levels + 1, pyramid.depth - 1})
    level.colours.data = setup.scratch<uchar4>(level.colours.pixel_count()).data;
  return pyramid;
}

}  // namespace

Launch prepare_search(const Search& search, Job job,
                      const std::function<Launch(const Job&)>& prepare_match, Setup& setup) {
  const Pyramid pyramid = allocate_pyramid(search.input, setup);
  const size_t stride = round_up(pyramid.sheet_width, 4);
  const ImageView<uchar4> sheet{
      setup.expose("sheet", setup.scratch<uchar4>(stride * pyramid.sheet_height)).data,
      pyramid.sheet_width, pyramid.sheet_height, stride};
  const int count = std::min(8 + search.input.pixel_count() / 2500, most_candidates);
  job.input = sheet.read_only();
  job.output = sheet;  // Nothing is repaired there.
  job.scores = search.scores;
  job.repair = {.method = Method::peaks,
                .count = count,
                .threshold = least_score,
                .pupil = {.size = pyramid_pupil},
                .found = setup.scratch<int>(count).data,
                .found_count = setup.expose("candidate count", setup.scratch<int>(1)).data};

  const auto upload = [&](Cascade cascade) {
    return Cascade{setup.upload(cascade.nodes), setup.upload(cascade.stages)};
  };
  const auto upload_clicks = [&](Span<const int2> clicks) {
    return clicks.size == 0 ? clicks : setup.upload(clicks);
  };
  const Stages stages{
      search,
      {.pyramid = pyramid,
       .job = job,
       .cascades = {upload(eye_cascade()), upload(eyeglasses_cascade())},
       .fix = upload_clicks(search.fix),
       .keep = upload_clicks(search.keep),
       .candidates =
           setup.expose("candidates", setup.scratch<Candidate>(search.fix.size + count)).data,
       .eyes = search.eyes},
      sheet};
  const Launch match_and_sort = prepare_match(job);
  return setup.launch([=, processor = setup.processor()](Run& run) {
    if (processor == Processor::gpu) {
      run_on_gpu(stages, match_and_sort, run);
    } else {
      run_on_cpu(stages, match_and_sort, processor, run);
    }
  });
}

}  // namespace warplens::redeye
