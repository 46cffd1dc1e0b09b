// Predicted times, as the engine gives them and the commands show them.
#include "engine/prediction.hpp"

#include "core/random_image.hpp"
#include "io/files.hpp"
#include "support/command_line.hpp"
#include "worker/dispatcher.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class Predicting : public CommandLine {
 protected:
  Simulated predict(const Step& step, Size size, bool cold_cache = true,
                    const std::string& card = {}) {
    return simulated_by(prediction_request(size, step, cold_cache, card));
  }

  Simulated simulated_by(const Request& request) {
    const Report report = dispatcher.run(request);
    EXPECT_TRUE(report.done()) << report.message;
    return report.steps.at(0).simulated.value_or(Simulated{});
  }

  static double time_of(const Simulated& simulated) {
    return simulated.predicted.value_or(PredictedTimes{}).microseconds;
  }

  static PredictionSummary summary_of(const Simulated& simulated) {
    return summarise_predictions(simulated.seen.launches);
  }

  static constexpr Size full_hd{1920, 1080};
  Dispatcher dispatcher;
};

TEST_F(Predicting, EachRungIsLimitedByWhatItTeaches) {
  using enum sim::Limit;
  const std::vector<std::tuple<Step, sim::Limit, std::string>> rungs{
      {{"grey", "rows"}, too_few_blocks, "it has 9 blocks of 256 threads"},
      {{"grey", "columns"}, l2, "32.0 times the cache lines"},
      {{"grey", "naive", {}, {}, 32}, block_launches, "blocks of 32 threads"},
      {{"grey", "wide"}, dram, "41.5 MB"},
      {{"transpose", "tile"}, shared_memory, "32.0 times the passes"},
      {{"histogram", "naive"}, atomics, "take turns"}};
  for (const auto& [step, limit, words] : rungs) {
    const PredictionSummary summary = summary_of(predict(step, {3840, 2160}));
    EXPECT_STREQ(sim::name_of(summary.limit), sim::name_of(limit)) << step.version;
    EXPECT_THAT(summary.reason, HasSubstr(words));
  }
  EXPECT_EQ(summary_of(predict({"grey", "naive"}, {16, 16})).limit, launch_overhead);
}

TEST_F(Predicting, ASampleAgreesWithARunOfEveryBlock) {
  for (const Step& step :
       {Step{"blur", "separable"}, Step{"tonemap", "staged"}, Step{"scan", "look-back"}}) {
    Request whole = prediction_request(Size{1280, 720}, step, true);
    whole.simulation.options.predict = sim::PredictionOptions{};
    const double of_all = time_of(simulated_by(whole));
    EXPECT_NEAR(time_of(predict(step, {1280, 720})), of_all, 0.05 * of_all) << step.operation;
  }
}

TEST_F(Predicting, SeededSizesAndBlocksGiveTimesThatRepeatAndAddUp) {
  Random random(18);
  const std::array<Step, 4> steps{
      {{"grey", "naive"}, {"sobel", "naive"}, {"reduce", "naive"}, {"transpose", "naive"}}};
  for (int round = 0; round < 12; ++round) {
    const Size size{1 + random.below(round % 2 == 0 ? 40 : 1500), 1 + random.below(900)};
    Step step = steps.at(round % steps.size());
    step.block_size = 32 * (1 + random.below(32));
    SCOPED_TRACE(
        std::format("{} {}x{} block {}", step.operation, size.width, size.height, step.block_size));
    const Simulated simulated = predict(step, size);
    double of_launches = 0;
    for (const sim::LaunchCounts& launch : simulated.seen.launches) {
      const sim::Prediction prediction = launch.prediction.value_or(sim::Prediction{});
      double of_lines = 0;
      for (const sim::LineTime& line : prediction.lines) of_lines += line.microseconds;
      EXPECT_THAT(prediction.microseconds - of_lines,
                  testing::AllOf(testing::Gt(1), testing::Lt(3.1)));
      EXPECT_THAT(prediction.reason, testing::MatchesRegex("Limited by .*\\."));
      of_launches += prediction.microseconds;
    }
    EXPECT_NEAR(time_of(simulated), of_launches, 0.001 * of_launches);
    EXPECT_NEAR(time_of(predict(step, size)), time_of(simulated), 1e-4);
  }
}

TEST_F(Predicting, AWarmCacheHelpsOnlyWhatFitsInIt) {
  const Step step{"grey", "wide"};
  EXPECT_EQ(summary_of(predict(step, full_hd, false)).dram_bytes, 0);
  EXPECT_LT(time_of(predict(step, full_hd, false)), 0.85 * time_of(predict(step, full_hd)));
  // A T4's cache holds 4 MiB.
  EXPECT_GT(summary_of(predict(step, full_hd, false, "T4")).dram_bytes,
            5.0 * full_hd.area() * 0.99);
}

TEST_F(Predicting, KindsThatTheModelGetsWrongAreNamed) {
  EXPECT_THAT(summary_of(predict({"blur", "tensor"}, full_hd)).caveats,
              testing::ElementsAre(HasSubstr("tensor cores")));
  EXPECT_THAT(summary_of(predict({"scan", "look-back"}, full_hd)).caveats,
              testing::Contains(HasSubstr("wait for one another")));
  EXPECT_THAT(summary_of(predict({"grey", "columns"}, full_hd)).caveats,
              testing::ElementsAre(HasSubstr("small pieces")));
  EXPECT_THAT(summary_of(predict({"blur", "naive"}, full_hd)).caveats, testing::IsEmpty());
}

TEST_F(Predicting, AListThatNoSampledBlockWroteIsEmpty) {
  // Only the compaction's last block writes the length of the list, and the sample leaves it out.
  const Simulated simulated = predict({"redeye", "select"}, {7680, 4320});
  const auto reader =
      std::ranges::find(simulated.seen.launches, "list_eyes", &sim::LaunchCounts::kernel);
  ASSERT_NE(reader, simulated.seen.launches.end());
  EXPECT_THAT(reader->prediction.value_or(sim::Prediction{}).caveats,
              testing::Contains(HasSubstr("depends on an earlier launch")));
}

TEST_F(Predicting, BlocksThatWaitForOneAnotherGetTheSameTimeAgain) {
  const Step step{"sort", "one-sweep"};
  const double first = time_of(predict(step, {640, 480}));
  for (int again = 0; again < 3; ++again) EXPECT_EQ(time_of(predict(step, {640, 480})), first);
}

TEST_F(Predicting, BankConflictsAreNamedThoughWarpsAlsoWait) {
  EXPECT_THAT(summary_of(predict({"transpose", "tile"}, {7680, 4320})).reason,
              HasSubstr("bank conflicts"));
}

TEST_F(Predicting, WorkInAFewBlocksIsNotTakenForTraffic) {
  const std::string file = folder / "stripe.cu";
  write_file_atomically(file, R"(
__global__ void stripe(const uchar4* in, uchar4* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  uchar4 pixel = in[y * width + x];
  float level = pixel.x;
  for (int k = 0; x / 32 == 3 && k < 3000; ++k) level = level * 0.5f + 1;
  pixel.x = level;
  out[y * width + x] = pixel;
})");
  const Outcome outcome = run({"predict", file, "--size", "4000x3000", "--json"});
  const auto row = nlohmann::json::parse(outcome.out).at("results").at(0);
  EXPECT_NE(row.at("limited_by"), "dram");
  EXPECT_LT(row.at("predicted_dram_bytes"), 1.5 * 8 * 4000 * 3000);
  EXPECT_THAT(row.at("caveats").dump(), HasSubstr("differ much in their work"));
}

TEST_F(Predicting, WorkInAFewBlocksIsSeenIfTheFirstDoesItAll) {
  const std::string file = folder / "alone.cu";
  write_file_atomically(file, R"(
__global__ void alone(const uchar4* in, uchar4* out, int width, int height) {
  if (blockIdx.x > 0 || blockIdx.y > 0) return;
  for (int i = threadIdx.y * 16 + threadIdx.x; i < width * height; i += 256) out[i] = in[i];
})");
  const Outcome outcome = run({"predict", file, "--size", "1920x1080", "--json"});
  const auto row = nlohmann::json::parse(outcome.out).at("results").at(0);
  EXPECT_EQ(row.at("limited_by"), "too-few-blocks");
  EXPECT_GT(row.at("predicted_us"), 200);
}

TEST_F(Predicting, ACardChoosesTheSimulator) {
  const Outcome outcome =
      run({"bench", "grey", "--kernel", "naive", "--size", "64x64", "--card", "RTX4090", "--json"});
  EXPECT_EQ(nlohmann::json::parse(outcome.out).at("results").at(0).at("card"), "RTX 4090");
}

TEST_F(Predicting, EveryCommandGivesTheSameFields) {
  const auto expect_fields = [](const nlohmann::json& object) {
    EXPECT_GT(object.at("predicted_us"), 3);
    EXPECT_EQ(object.at("card"), "T4");
    EXPECT_EQ(object.at("limited_by"), "launch-overhead");
  };
  const auto json_of = [](Words words) {
    words.insert(words.end(), {"--kernel", "naive", "--device", "sim", "--card", "t4", "--json"});
    return run_for_json(words);
  };
  const nlohmann::json xray = json_of({"xray", "grey", photo});
  for (const nlohmann::json& step :
       {xray, json_of({"apply", "grey", photo, "-o", result})["results"][0],
        json_of({"bench", "grey", "--size", "40x30"})["results"][0],
        json_of({"predict", "grey", photo})["results"][0]}) {
    expect_fields(step);
    expect_fields(step.at("launches").at(0));
    EXPECT_EQ(step.at("predicted_us"), xray.at("predicted_us"));
  }
  expect_one_line(run({"predict", "grey", "--kernel", "cpu-serial"}), 2, "runs on the CPU");
  expect_one_line(run({"predict", "grey", "--device", "cpu"}), 2, "--card chooses a card");
}

}  // namespace
}  // namespace warplens::test
