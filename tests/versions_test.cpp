// Every version in the catalogue against the reference, and the catalogue's own rules.
#include <set>

#include "engine/check_cases.hpp"
#include "engine/resolve.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

class EveryVersion : public VersionTest {};

TEST_P(EveryVersion, MatchesTheReferenceOnAwkwardCases) {
  const Version& version = *GetParam();
  CheckTally tally;
  for (const CheckCase& check_case :
       check_cases(find_operation(version.operation), Thoroughness::usual)) {
    run_check_case(runner(), check_case, version, cuda_device(), true, tally);
  }
  EXPECT_THAT(tally.failures, testing::IsEmpty());
  EXPECT_GT(tally.passed, 5);
  if (!version.needs_gpu() || &version == &best_version_of(version.operation, cuda_device())) {
    EXPECT_EQ(tally.declined, 0);
  }
}

TEST_P(EveryVersion, MatchesTheReferenceAtSeededSizes) {
  CheckTally tally;
  Random random(2026);
  for (int i = 0; i < 4; ++i) {
    const Size size{1 + random.below(600), 1 + random.below(400)};
    const Image input = find_operation(GetParam()->operation).random_input(size, random.bits());
    run_check_case(runner(), {.name = std::to_string(i), .input = input}, *GetParam(),
                   cuda_device(), true, tally);
  }
  EXPECT_THAT(tally.failures, testing::IsEmpty());
  EXPECT_GT(tally.passed, 0);
}

TEST_P(EveryVersion, LeavesItsInputAlone) {
  const auto bytes_of = [](const Image& image) {
    const Buffer buffer = image.on(Device::cpu()).buffer();
    return std::vector(buffer.data(), buffer.data() + buffer.bytes());
  };
  const Image input = find_operation(GetParam()->operation).random_input({67, 41}, 5);
  const auto before = bytes_of(input);
  const StepReport first = run(input);
  EXPECT_TRUE(bytes_of(first.input) == before);
  // A worker does not send the input back, but it runs on its own copy again.
  EXPECT_EQ(find_mismatch(run(input).outputs.back().on(Device::cpu()),
                          first.outputs.back().on(Device::cpu()),
                          GetParam()->tolerance(first.outputs.size() - 1)),
            std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryVersion, versions("", true), version_name);

TEST(Catalogue, EveryLadderStartsOnTheCpuAndHasANaiveAndATunedRung) {
  ASSERT_GE(operations().size(), 8U);
  for (const Operation& operation : operations()) {
    const std::vector<Version>& ladder = versions_of(operation.name);
    EXPECT_EQ(ladder.at(0).name, "cpu-serial");
    EXPECT_EQ(ladder.at(1).name, "cpu-threads");
    EXPECT_GE(std::ranges::count(ladder, Version::Kind::cuda, &Version::kind), 2) << operation.name;
    EXPECT_EQ(best_version_of(operation.name, Device::gpu(0)).kind, Version::Kind::cuda);
  }
}

TEST(Catalogue, VersionsAreNamedOnceAndPreferALegalBlockSize) {
  for (const Operation& operation : operations()) {
    std::set<std::string> names;
    for (const Version& version : versions_of(operation.name)) {
      EXPECT_TRUE(names.insert(version.name).second) << version.file;
      EXPECT_FALSE(version.idea.empty()) << version.file;
      EXPECT_EQ(version.kind == Version::Kind::cuda,
                version.allows_block_size(version.block_sizes.preferred))
          << version.file;
    }
  }
}

}  // namespace
}  // namespace warplens::test
