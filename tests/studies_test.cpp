// The studies' arithmetic and their record. Their times are not tested.
#include <format>

#include "gui/state/record.hpp"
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

TEST(Studies, TheRecordCoversTheLaddersOfTheSpeedRecord) {
  std::vector<std::string> names{"scaling", "transfers", "shaders", "unrolling", "sparse"};
  for (const Operation& operation : operations()) {
    if (gui::record_of(operation.name).microseconds.empty()) continue;
    for (const Arguments& arguments : {Arguments(), operation.for_new_work({})}) {
      const Step swept =
          studies::step_to_sweep(resolve({operation.name, "best", arguments}, Device::simulator()));
      const std::string work = studies::recorded_name_of(swept);
      names.insert(names.end(), {"roofline/" + work, "sizes/" + work,
                                 std::format("blocks/{}/{}", work, swept.version),
                                 std::format("amdahl/{}/{}", work, swept.version)});
    }
  }
  for (const std::string& name : names) {
    const studies::Study study = studies::recorded_study(name);
    EXPECT_TRUE(study.is_recorded);
    EXPECT_THAT(study.origin, testing::StartsWith("NVIDIA")) << name;
    EXPECT_FALSE(study.charts.at(0).series.at(0).x.empty()) << name;
  }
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
