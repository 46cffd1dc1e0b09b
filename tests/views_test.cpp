// The data behind the window's views, held to known values.
#include <numeric>

#include "embedded/embedded.hpp"
#include "engine/pixel_trace.hpp"
#include "gui/pages/code_text.hpp"
#include "gui/pages/lane_diagram.hpp"
#include "io/image_files.hpp"
#include "support/images.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;

StepReport answer_to(const Request& request) {
  Report report = runner().run(request);
  if (!report.done()) throw Error(report.message);
  return report.steps[0];
}

Inside inside_of(const Image& input, const Step& step, Results::Inspect what) {
  return answer_to({.input = input,
                    .device = cuda_device(),
                    .steps = {step},
                    .timing = {.warm_up = false},
                    .results = {.inspect = what}})
      .inside;
}

std::vector<Slide> steps_of(const Image& input, const Step& step) {
  return inside_of(input, step, Results::Inspect::steps).steps;
}

TEST(CodeText, ALongLineWrapsAtSpacesAndLosesNothing) {
  using testing::ElementsAre;
  using Row = gui::CodeRow;
  EXPECT_THAT(gui::wrap_line("  a = b;", 8), ElementsAre(Row{0, "  a = b;"}));
  EXPECT_THAT(
      gui::wrap_line("  sum += weight * abcdefghijkl;", 16),
      ElementsAre(Row{2, "sum += weight"}, Row{6, "*"}, Row{6, "abcdefghij"}, Row{6, "kl;"}));
  EXPECT_EQ(gui::wrap_line(std::string(30, ' '), 16).size(), 1U);
}

TEST(Inside, TonemapShowsItsRangeHistogramAndCurve) {
  const Image input = image_of<float4>(
      {4, 1}, Format::rgba32f,
      {{0.1F, 0.1F, 0.1F, 1}, {10, 10, 10, 1}, {10, 10, 10, 1}, {1000, 1000, 1000, 1}});
  for (const char* version : {"cpu-threads", "staged", "fused"}) {
    const std::vector<Slide> stages =
        inside_of(input, {"tonemap", version, {{"bins", 3}}}, Results::Inspect::stages).stages;
    ASSERT_EQ(stages.size(), 5U);
    EXPECT_EQ(rgba_at(stages[0].illustration.picture, 3, 0), (Rgba{255, 240, 90, 255}));
    EXPECT_THAT(stages[1].illustration.caption, testing::HasSubstr("-1.00 to 3.00"));
    EXPECT_THAT(stages[2].illustration.plot.values, ElementsAre(1, 2, 1));
    EXPECT_THAT(stages[3].illustration.plot.values, ElementsAre(0, 1, 3));
  }
}

TEST(Inside, RedeyeRingsEachEyeThatItMends) {
  const Image photo =
      decode_image(embedded_file("assets/samples/chelsea-red-eyes-painted-in.png"), "cat");
  const Illustration match =
      inside_of(photo, {"redeye", "cpu-threads", {{"method", std::string("peaks")}}},
                Results::Inspect::stages)
          .stages.at(0)
          .illustration;
  ASSERT_EQ(match.rings.size(), 2U);
  const Box eye = std::ranges::min(match.rings, {}, &Box::left);
  EXPECT_TRUE(eye.left < 176 && 176 < eye.right && eye.top < 113 && 113 < eye.bottom);
}

TEST(Inside, StepsFollowTheAlgorithm) {
  const Image input = greys({4, 1}, {3, 1, 0, 2});
  const std::vector<Slide> scan = steps_of(input, {"scan", "naive"});
  ASSERT_EQ(scan.size(), 2U);
  EXPECT_THAT(scan[0].illustration.plot.values, ElementsAre(0, 3, 4, 1));
  EXPECT_THAT(scan[1].illustration.plot.values, ElementsAre(0, 3, 4, 4));
  EXPECT_THAT(scan[1].illustration.plot.marked, ElementsAre(false, false, false, true));

  const std::vector<Slide> reduce = steps_of(input, {"reduce", "naive"});
  EXPECT_EQ(reduce.at(1).title, "level 2 of 2");
  EXPECT_THAT(reduce[0].illustration.plot.lows, ElementsAre(0, 1 / 255.0F));
  EXPECT_THAT(reduce[0].illustration.plot.values, ElementsAre(3 / 255.0F, 2 / 255.0F));

  const std::vector<Slide> sort = steps_of(input, {"sort", "naive"});
  ASSERT_EQ(sort.size(), 33U);
  const auto levels = [](const Slide& slide) {
    std::vector<int> row;
    for (const uchar4 pixel : values_of<uchar4>(slide.illustration.picture)) row.push_back(pixel.x);
    return row;
  };
  EXPECT_THAT(levels(sort[1]), ElementsAre(0, 2, 3, 1));
  EXPECT_THAT(levels(sort[2]), ElementsAre(0, 1, 2, 3));
}

TEST(Inside, JacobiSweepsPullAPatchToItsSurroundings) {
  const Step step{"clone", "naive", {{"source", greys({5, 5}, {0})}, {"iterations", 100}}};
  const std::vector<Slide> sweeps = steps_of(greys({5, 5}, {200}), step);
  EXPECT_EQ(rgba_at(sweeps.at(0).illustration.picture, 1, 1)[0], 0);
  EXPECT_EQ(rgba_at(sweeps.at(1).illustration.picture, 1, 1)[0], 100);
  EXPECT_EQ(sweeps.back().title, "sweep 100 of 100");
  EXPECT_EQ(rgba_at(sweeps.back().illustration.picture, 2, 2)[0], 200);
}

TEST(Inside, BlellochsSweepsAreSeenInSharedMemory) {
  const std::vector<Slide> steps =
      answer_to({.input = greys({1024, 1}, {1}),
                 .device = Device::simulator(),
                 .steps = {{"scan", "padded"}},
                 .results = {.inspect = Results::Inspect::steps},
                 .simulation = {.options = {.follow = sim::BlockChoice{}}}})
          .inside.steps;
  ASSERT_EQ(steps.size(), 20U);
  EXPECT_EQ(steps[3].illustration.plot.values.at(7), 8);
  std::vector<double> sums(1024);
  std::iota(sums.begin(), sums.end(), 0);
  EXPECT_EQ(steps.back().illustration.plot.values, sums);
}

PixelStory story_at(const Step& step, Point pixel, const sim::Triple& expected_block) {
  Request request{.input = Size{96, 64},
                  .device = Device::simulator(),
                  .steps = {step},
                  .simulation = {.map_blocks = true}};
  const auto block = block_at(answer_to(request).simulated.value_or(Simulated{}), pixel);
  EXPECT_EQ(block, (sim::BlockChoice{0, expected_block}));
  request.simulation.options.follow = block;
  const Simulated followed = answer_to(request).simulated.value_or(Simulated{});
  return story_of(followed, followed.seen.trace.value_or(sim::Trace{}), pixel)
      .value_or(PixelStory{});
}

TEST(PixelToWarp, ABlurredPixelHasItsThreadAndItsStencil) {
  for (const char* version : {"naive", "texture"}) {
    const PixelStory story = story_at({"blur", version, {{"radius", 1}}}, {70, 19}, {2, 2, 0});
    EXPECT_EQ(story.thread, (sim::Triple{6, 3, 0}));
    EXPECT_EQ(story.warp, 3);
    ASSERT_EQ(story.read_by_thread.size(), 9U);
    EXPECT_EQ(story.read_by_thread.front(), (Point{69, 18}));
    EXPECT_EQ(story.of_warp.size(), 32U);
    EXPECT_EQ(story.of_block.size(), 256U);
    EXPECT_EQ(story.read_by_block.size(), 33U * 10);
  }
}

TEST(PixelToWarp, PaddingSpreadsOneBankOverAll) {
  const auto targets = [](const char* version, size_t access) {
    return gui::targets_of(
        story_at({"transpose", version}, {40, 70}, {2, 1, 0}).accesses.at(access));
  };
  const gui::LaneTargets tile = targets("tile", 2);
  const gui::LaneTargets padded = targets("padded", 2);
  for (int lane = 0; lane < 32; ++lane) {
    EXPECT_EQ(std::pair(tile.hits.at(lane).column, tile.hits.at(lane).depth), std::pair(6, lane));
    EXPECT_EQ(std::pair(padded.hits.at(lane).column, padded.hits.at(lane).depth),
              std::pair((6 + lane) % 32, 0));
  }
  EXPECT_THAT(targets("tile", 0).follows_gap, ElementsAre(false, false, false, false));
}

TEST(Occupancy, TheLimitsAgreeWithTheRuntimesAnswer) {
  size_t launches = 0;
  for (const Operation& operation : operations()) {
    for (const Version& version : versions_of(operation.name)) {
      if (version.kind != Version::Kind::cuda) continue;
      const StepReport report = answer_to({.input = Size{16, 9},
                                           .device = cuda_device(),
                                           .steps = {{operation.name, version.name}},
                                           .timing = {.explain = true}});
      for (const KernelLaunch& launch : report.launches) {
        EXPECT_EQ(std::ranges::min(launch.occupancy.limits), launch.occupancy.blocks)
            << launch.kernel;
        ++launches;
      }
    }
  }
  EXPECT_GT(launches, 46U);
}

TEST(Occupancy, EachLimitCapsSomeLaunchOfTheSimulatedCard) {
  const auto occupancy = [](const Step& step) {
    return answer_to({.input = Size{16, 9}, .device = Device::simulator(), .steps = {step}})
        .launches.at(0)
        .occupancy;
  };
  const Occupancy one_warp = occupancy({"grey", "naive", {}, {}, 32});
  EXPECT_EQ(one_warp.share(), 0.5);
  EXPECT_TRUE(one_warp.is_capped_by(0));
  const Occupancy large = occupancy({"grey", "naive", {}, {}, 768});
  EXPECT_EQ(large.share(), 0.75);
  EXPECT_TRUE(large.is_capped_by(1));
  EXPECT_TRUE(occupancy({"blur", "tensor"}).is_capped_by(2));
  EXPECT_TRUE(occupancy({"reduce", "sequential", {}, {}, 32}).is_capped_by(3));
}

TEST(CodeText, ALineIsColouredWhole) {
  using enum gui::CodePiece::Kind;
  using Piece = gui::CodePiece;
  EXPECT_THAT(gui::colour_line("if (x2<3) __syncthreads(); // for"),
              ElementsAre(Piece{"if", keyword}, Piece{" (x2<", plain}, Piece{"3", number},
                          Piece{") ", plain}, Piece{"__syncthreads", cuda}, Piece{"(); ", plain},
                          Piece{"// for", comment}));
  EXPECT_THAT(gui::colour_line("n /* 1..2 */, /* open"),
              ElementsAre(Piece{"n ", plain}, Piece{"/* 1..2 */", comment}, Piece{", ", plain},
                          Piece{"/* open", comment}));
}

TEST(CodeText, ADiffKeepsWhatIsCommon) {
  using enum gui::CodeLine::Change;
  using Line = gui::CodeLine;
  EXPECT_THAT(gui::diff_lines({"a", "b", "c"}, {"a", "x", "c", "d"}),
              ElementsAre(Line{"a", 1, none}, Line{"b", 0, removed}, Line{"x", 2, added},
                          Line{"c", 3, none}, Line{"d", 4, added}));
}

TEST(CodeText, PtxStandsBesideTheLinesOfItsSource) {
  const StepReport report = answer_to({.input = Size{1, 1},
                                       .device = Device::simulator(),
                                       .steps = {{"transpose", "tile"}},
                                       .simulation = {.options = {.keep_ptx = true}}});
  const std::vector<gui::CodeLine> lines =
      gui::readable_ptx(report.simulated.value_or(Simulated{}).seen.launches.at(0).ptx);
  EXPECT_EQ(lines.at(0).text, "transpose_tile(");
  const auto barrier = std::ranges::find(lines, "  bar.sync 0;", &gui::CodeLine::text);
  ASSERT_NE(barrier, lines.end());
  EXPECT_THAT(kernel_source("transpose/4_tile.cu").at(barrier->number - 1),
              testing::HasSubstr("__syncthreads"));
}

}  // namespace
}  // namespace warplens::test
