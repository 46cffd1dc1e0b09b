// The simulator against a real GPU: its results, and its counts against Nsight Compute's.
#include <format>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <ranges>
#include <set>
#include <sstream>

#include "engine/check_cases.hpp"
#include "engine/compare.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace warplens::test {
namespace {

class AgainstTheGpu : public VersionTest {
 protected:
  void SetUp() override {
    if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  }
};

TEST_P(AgainstTheGpu, TheSimulatorGivesTheSameOutputs) {
  const Version& version = *GetParam();
  const Operation& operation = find_operation(version.operation);
  int compared = 0;
  int identical = 0;
  for (const CheckCase& check_case : check_cases(operation, Thoroughness::usual)) {
    Request request{.input = check_case.input,
                    .device = any_device(),
                    .steps = {{operation.name, version.name, check_case.arguments}}};
    const Report real = runner().run(request);
    request.device = Device::simulator();
    const Report simulated = runner().run(request);
    if (real.status == Report::Status::declined) continue;
    ASSERT_TRUE(real.done() && simulated.done()) << real.message << simulated.message;
    for (size_t i = 0; i < operation.outputs.size(); ++i, ++compared) {
      const Image expected = real.steps[0].outputs[i].on(Device::cpu());
      const Image& actual = simulated.steps[0].outputs[i];
      // The tolerance of integer work is zero.
      EXPECT_EQ(find_mismatch(actual, expected, version.tolerance(i)), std::nullopt)
          << check_case.name;
      if (!find_mismatch(actual, expected, {})) ++identical;
    }
  }
  EXPECT_GT(compared, 5);
  std::cout << std::format("{} {}: {} of {} outputs identical\n", operation.name, version.name,
                           identical, compared);
}

std::vector<const Version*> our_cuda_versions() {
  std::vector<const Version*> chosen;
  for (const Operation& operation : operations()) {
    for (const Version& version : versions_of(operation.name)) {
      if (version.kind == Version::Kind::cuda) chosen.push_back(&version);
    }
  }
  return chosen;
}

INSTANTIATE_TEST_SUITE_P(Hardware, AgainstTheGpu, testing::ValuesIn(our_cuda_versions()),
                         version_name);

using Costs = std::array<double, 3>;
constexpr std::array metrics{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                             "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
                             "memory_l1_wavefronts_shared"};
constexpr std::array metric_names{"load sectors", "store sectors", "wavefronts"};

struct CountedCase {
  const Version* version;
  int side;
};

/// So few values that one block takes them all.
constexpr int one_tile_side = 48;

/// With several blocks, these counts depend on which block comes first: in polling for earlier
/// tiles, or in adding to a list. They are compared on one tile.
bool depends_on_timing(const std::string& count) {
  static const std::set<std::string> counts{
      "scan_look_back load sectors", "compact_ballots load sectors", "sweep load sectors",
      "list_eyes store sectors",     "pick_places store sectors",    "pick_places wavefronts"};
  return counts.contains(count);
}

std::vector<CountedCase> counted_cases() {
  std::vector<CountedCase> cases;
  for (const Version* version : our_cuda_versions())
    cases.push_back({version, version->operation == "transpose" ? 1024 : 512});
  for (const char* operation : {"scan", "compact", "sort", "redeye"}) {
    const auto top =
        std::ranges::find(cases | std::views::reverse, operation,
                          [](const CountedCase& each) { return each.version->operation; });
    cases.push_back({top->version, one_tile_side});
  }
  return cases;
}

/// One run and nothing else, on data that needs no conversion.
Request counted_request(const CountedCase& counted, Device device) {
  const Version& version = *counted.version;
  Step step{version.operation, version.name};
  if (version.operation == "clone" && version.method.empty()) step.arguments["iterations"] = 8;
  if (version.operation == "redeye") step.arguments["method"] = std::string("peaks");
  return {.input = Size{counted.side, counted.side},
          .device = device,
          .steps = {step},
          .timing = {.warm_up = false, .cold_cache = false},
          .simulation = {.options = {.count = true}}};
}

/// Each launch's costs, in order.
std::vector<Costs> profile(const std::vector<CountedCase>& cases) {
  const TemporaryFolder folder;
  {
    // The GPU compiles the same PTX as the simulator runs. Under ncu, any program's report of
    // leaks reads freed memory.
    Worker worker(
        {"ncu",
         {"ncu", "--csv", "--print-units", "base", "--clock-control", "none", "--log-file",
          folder / "counts.csv", "--metrics",
          std::format("{},{},{}", metrics[0], metrics[1], metrics[2]), program(), "worker"},
         {"CUDA_FORCE_PTX_JIT=1", "LC_ALL=C", "ASAN_OPTIONS=detect_leaks=0"}});
    for (const CountedCase& counted : cases) {
      const Report report = worker.run(counted_request(counted, any_device()));
      if (!report.done()) throw Error(report.message);
    }
  }
  std::vector<Costs> launches;
  std::ifstream log(folder / "counts.csv");
  for (std::string line; std::getline(log, line);) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; row >> std::quoted(cell); row.ignore()) cells.push_back(cell);
    const auto metric = std::ranges::find_first_of(metrics, cells);
    if (metric == metrics.end()) continue;
    launches.resize(std::stoul(cells[0]) + 1);
    std::erase(cells.back(), ',');
    launches.back().at(metric - metrics.begin()) = std::stod(cells.back());
  }
  return launches;
}

/// The card's count minus the simulator's, summed over the launches in which they differ.
using Differences = std::map<std::string, double>;

void add_differences(Differences& differences, const CountedCase& counted,
                     const sim::LaunchCounts& launch, const Costs& measured) {
  const std::array simulated{launch.total.load_sectors, launch.total.store_sectors,
                             launch.total.shared_wavefronts};
  for (size_t i = 0; i < metrics.size(); ++i) {
    const std::string count =
        std::format("{} {}", launch.kernel.substr(0, launch.kernel.find('<')), metric_names.at(i));
    const double difference = measured.at(i) - static_cast<double>(simulated.at(i));
    if (difference == 0 || (counted.side > one_tile_side && depends_on_timing(count))) continue;
    differences[std::format("{} {} at {}: {}", counted.version->operation, counted.version->name,
                            counted.side, count)] += difference;
  }
}

TEST(Hardware, TheCountsAreThoseOfNsightCompute) {
  if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  if (find_program("ncu").empty()) GTEST_SKIP() << "ncu is not on the PATH";
  const std::vector<Costs> profiled = profile(counted_cases());
  if (profiled.empty()) GTEST_SKIP() << "ncu may not read this GPU's counters";

  size_t next = 0;
  Differences differences;
  for (const CountedCase& counted : counted_cases()) {
    const Report report = runner().run(counted_request(counted, Device::simulator()));
    const Simulated simulated = report.steps.at(0).simulated.value_or(Simulated{});
    for (const sim::LaunchCounts& launch : simulated.seen.launches)
      add_differences(differences, counted, launch, profiled.at(next++));
  }
  EXPECT_EQ(next, profiled.size());
  // The simulator counts PTX, and the card runs what the assembler made of it. docs/simulator.md
  // has the reasons. Another driver's assembler may give other numbers.
  const Differences assemblers{{"clone multigrid at 512: cycle_small_levels load sectors", 3520},
                               {"clone multigrid at 512: go_up load sectors", 99936},
                               {"clone multigrid at 512: sweep_down load sectors", 99936},
                               {"redeye dp4a at 512: match_dp4a wavefronts", -44544},
                               {"redeye dp4a at 512: sweep wavefronts", -2752},
                               {"redeye naive at 512: sweep wavefronts", -2752},
                               {"redeye select at 48: match_tensor load sectors", -11616},
                               {"redeye select at 512: match_tensor load sectors", -463872},
                               {"redeye tensor at 512: match_tensor load sectors", -463872},
                               {"redeye tensor at 512: sweep wavefronts", -2752},
                               {"redeye tiled at 512: sweep wavefronts", -2752},
                               {"scan blelloch at 512: scan_blelloch wavefronts", -24672},
                               {"sobel naive at 512: sobel_pixel load sectors", -308224},
                               {"sobel tiled at 512: sobel_tile load sectors", -51136},
                               {"sort one-sweep at 48: sweep wavefronts", -32},
                               {"sort one-sweep at 512: sweep wavefronts", -2752}};
  EXPECT_THAT(differences, testing::ContainerEq(assemblers));
}

}  // namespace
}  // namespace warplens::test
