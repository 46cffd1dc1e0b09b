// The studies' arithmetic and their record. Their times are not tested.
#include "studies/experiments.hpp"
#include "studies/study_record.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

using studies::Series;
using testing::ElementsAre;
using testing::EndsWith;

TEST(Studies, AmdahlsLawBoundsEachStagesGain) {
  const studies::Study study =
      studies::apply_amdahls_law({{"upload", 600, false}, {"a", 200, true}, {"b", 200, true}}, "");
  const std::vector<Series>& series = study.charts.at(0).series;
  EXPECT_THAT(series[0].x, ElementsAre(20, 20));
  EXPECT_THAT(series[0].labels[0], EndsWith("at most 1.25×"));
  EXPECT_THAT(series[1].labels, ElementsAre(EndsWith("at most 2.50×")));
  EXPECT_THAT(study.reading, testing::HasSubstr("at most 1.67×"));
}

TEST(Studies, TheCrossingIsWhereOneStaysAhead) {
  const auto line = [](std::vector<double> y) {
    return Series{"", {}, {1, 100, 1e4}, std::move(y)};
  };
  const Series cpu = line({1, 100, 1e4});
  EXPECT_NEAR(crossing(line({10, 10, 10}), cpu).value_or(0), 10, 1e-9);
  EXPECT_NEAR(crossing(line({0.5, 1000, 1000}), cpu).value_or(0), 1000, 1e-6);
  EXPECT_EQ(crossing(line({0.1, 1, 1}), cpu), 1);
  EXPECT_EQ(crossing(line({0.1, 1, 1e5}), cpu), std::nullopt);
}

TEST(Studies, ScalingOverThreadsStartsFromOne) {
  const studies::Study study = studies::scale_over_threads({&runner(), Device::cpu()}, {"grey"});
  for (const Series& series : study.charts.at(0).series) {
    EXPECT_EQ(series.y.at(0), 1);
    EXPECT_EQ(series.x.back(), std::min(usable_cores(), 64));
  }
}

TEST(Studies, TheRecordHasThoseThatCannotBePredicted) {
  for (const char* name : {"scaling", "transfers", "shaders", "unrolling", "sparse"}) {
    const studies::Study study = studies::recorded_study(name);
    EXPECT_EQ(study.source, studies::Study::Source::recorded);
    EXPECT_THAT(study.origin, testing::StartsWith("NVIDIA")) << name;
    EXPECT_FALSE(study.charts.at(0).series.at(0).x.empty()) << name;
  }
}

TEST(Studies, TheRooflinePlacesEachVersionByItsOwnBytes) {
  const Image input = find_operation("transpose").random_input({1024, 1024}, 1);
  const studies::Study study =
      studies::draw_roofline({&runner(), Device::simulator()}, input, {"transpose"});
  const studies::Series& by_l1 = study.charts.at(0).series.back();
  const auto place_of = [&](const char* version) {
    return by_l1.x.at(std::ranges::find(by_l1.labels, version) - by_l1.labels.begin());
  };
  // The tile without padding takes 32 passes for each column.
  EXPECT_GT(place_of("padded"), 5 * place_of("tile"));
  EXPECT_GT(place_of("padded"), 2 * place_of("naive"));
}

TEST(Studies, WithoutAGpuTinyBlocksArePredictedToBeSlow) {
  const Image input = find_operation("grey").random_input({1920, 1080}, 1);
  const studies::Study study =
      studies::sweep_block_sizes({&runner(), Device::simulator()}, input, {"grey", "naive"});
  const studies::Series& times = study.charts.at(0).series.at(0);
  EXPECT_EQ(times.x.front(), 4);
  EXPECT_GT(times.y.front(), 10 * std::ranges::min(times.y));
  EXPECT_GE(study.charts[0].mark_x, 128);
}

TEST(Studies, TheRuntimeRefusesAllButTheFirstRequest) {
  const studies::Study study = any_device().is_gpu()
                                   ? studies::provoke_errors({&runner(), any_device()})
                                   : studies::recorded_study("errors");
  ASSERT_EQ(study.facts.size(), 5U);
  for (const auto& fact : study.facts)
    EXPECT_EQ(fact.second.starts_with("cudaSuccess"), &fact == study.facts.data()) << fact.first;
}

TEST(Studies, OnAGpuSmallBlocksLeaveLanesEmpty) {
  if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  const studies::Study study = studies::sweep_block_sizes(
      {&runner(), any_device()}, random_bits<Format::rgba8>({64, 64}, 1), {"grey", "naive"});
  const std::vector<Series>& occupancy = study.charts.at(1).series;
  for (size_t i = 0; i < occupancy[0].x.size(); ++i) {
    const auto threads = static_cast<int>(occupancy[0].x[i]);
    EXPECT_DOUBLE_EQ(occupancy[1].y[i], occupancy[0].y[i] * threads / round_up(threads, 32));
  }
}

}  // namespace
}  // namespace warplens::test
