// The X-ray's counts, on single requests whose cost is known.
#include "simulator/kernels.hpp"
#include "simulator/support.hpp"

namespace warplens::test {
namespace {

using Pattern = int (*)(int lane);

std::vector<int> indices_of(Pattern pattern) {
  std::vector<int> indices = counting(32);
  for (int& index : indices) index = pattern(index);
  return indices;
}

class Counting : public OnTheSimulator {
 protected:
  sim::LaunchCounts count(const std::function<cudaError_t()>& enqueue) {
    return observe([&] { must(enqueue()); }, {.count = true}).launches.at(0);
  }

  /// Of the last line that has a store.
  sim::Counts of_gather(Gather kernel, Pattern pattern) {
    const DeviceArray<int> indices(indices_of(pattern));
    const DeviceArray<int> from(zeros(4096));
    const DeviceArray<int> to(128);
    const sim::LaunchCounts counts =
        count([&] { return launch(kernel, {1, 32}, indices.data(), from.data(), to.data()); });
    const auto stores = [](const auto& line) { return line.counts.store_requests > 0; };
    return std::ranges::find_if(counts.lines.rbegin(), counts.lines.rend(), stores)->counts;
  }

  /// The actual cost and the ideal.
  using Cost = std::pair<uint64_t, uint64_t>;

  Cost sectors(int bytes, Pattern pattern) {
    const sim::Counts counts = of_gather(global_gather(bytes), pattern);
    EXPECT_EQ(counts.load_requests, 1U);
    return {counts.load_sectors, counts.ideal_load_sectors};
  }

  Cost wavefronts(int bytes, Pattern pattern) {
    const sim::Counts counts = of_gather(shared_gather(bytes), pattern);
    EXPECT_EQ(counts.shared_requests, 1U);
    return {counts.shared_wavefronts, counts.ideal_shared_wavefronts};
  }
};

TEST_F(Counting, SectorsShowCoalescing) {
  EXPECT_EQ(sectors(4, [](int lane) { return lane; }), Cost(4, 4));
  EXPECT_EQ(sectors(4, [](int lane) { return 31 - lane; }), Cost(4, 4));
  EXPECT_EQ(sectors(4, [](int lane) { return lane + 1; }), Cost(5, 4));
  EXPECT_EQ(sectors(4, [](int lane) { return 2 * lane; }), Cost(8, 4));
  EXPECT_EQ(sectors(4, [](int lane) { return 32 * lane; }), Cost(32, 4));
  EXPECT_EQ(sectors(4, [](int) { return 7; }), Cost(1, 1));
  EXPECT_EQ(sectors(4, [](int lane) { return lane < 8 ? lane : -1; }), Cost(1, 1));
  EXPECT_EQ(sectors(1, [](int lane) { return lane; }), Cost(1, 1));
  EXPECT_EQ(sectors(16, [](int lane) { return lane; }), Cost(16, 16));
}

TEST_F(Counting, WavefrontsShowBankConflicts) {
  EXPECT_EQ(wavefronts(4, [](int lane) { return lane; }), Cost(1, 1));
  EXPECT_EQ(wavefronts(4, [](int lane) { return 2 * lane; }), Cost(2, 1));
  EXPECT_EQ(wavefronts(4, [](int lane) { return 32 * lane; }), Cost(32, 1));
  EXPECT_EQ(wavefronts(4, [](int lane) { return 33 * lane % 1024; }), Cost(1, 1));
  EXPECT_EQ(wavefronts(4, [](int) { return 5; }), Cost(1, 1));
  EXPECT_EQ(wavefronts(1, [](int lane) { return lane; }), Cost(1, 1));
  EXPECT_EQ(wavefronts(8, [](int lane) { return lane; }), Cost(2, 2));
  EXPECT_EQ(wavefronts(8, [](int lane) { return lane / 2; }), Cost(1, 1));
  EXPECT_EQ(wavefronts(16, [](int lane) { return lane; }), Cost(4, 4));
  EXPECT_EQ(wavefronts(16, [](int lane) { return 2 * lane; }), Cost(8, 4));
  EXPECT_EQ(wavefronts(16, [](int) { return 0; }), Cost(2, 2));
  EXPECT_EQ(wavefronts(16, [](int lane) { return lane < 16 ? lane / 2 : lane; }), Cost(3, 3));
}

TEST_F(Counting, AtomicsCollideWithinARequest) {
  const DeviceArray<int> indices(indices_of([](int lane) { return lane % 5; }));
  const DeviceArray<int> bins(zeros(5));
  const sim::Counts counts =
      count([&] { return launch(add_at, {3, 32}, indices.data(), bins.data()); }).total;
  EXPECT_EQ(counts.atomics, 3U * 32);
  EXPECT_EQ(counts.colliding_atomics, 3U * 27);
}

TEST_F(Counting, LanesAreFewInADivergentLoopAndWholeAfterIt) {
  const DeviceArray<int> out(33);
  const sim::LaunchCounts counts =
      count([&] { return launch(collatz_then_sum, {1, 32}, out.data(), out.data() + 32); });
  EXPECT_LT(counts.total.active_lanes, 12 * counts.total.instructions);
  const auto after = std::ranges::find_if(
      counts.lines, [](const auto& line) { return line.counts.store_requests > 0; });
  EXPECT_EQ(after->counts.store_requests, 1U);
  EXPECT_EQ(after->counts.store_sectors, 4U);
}

TEST_F(Counting, ABarrierCountsOnceABlock) {
  const DeviceArray<int> out(3);
  EXPECT_EQ(count([&] { return launch(vote_at_barriers, {7, 100}, out.data()); }).total.barriers,
            7U * 5);
}

TEST_F(Counting, FollowingABlockRunsNoOtherAndNoLaterLaunch) {
  const DeviceArray<int> out(std::vector(6, -1));
  const sim::Observations seen = observe(
      [&] {
        must(launch(add, {1, 1}, out.data(), 50));
        must(launch(write_indices, {3, 2}, out.data()));
        must(launch(add, {1, 1}, out.data(), 50));
      },
      {.follow = sim::BlockChoice{1, {1, 0, 0}}});
  EXPECT_THAT(out.values(), testing::ElementsAre(49, -1, 2, 3, -1, -1));
  const sim::Trace trace = seen.trace.value_or(sim::Trace{});
  ASSERT_EQ(trace.accesses.size(), 1U);
  EXPECT_EQ(trace.accesses[0].lanes, 0b11U);
  EXPECT_EQ(trace.accesses[0].addresses[1], reinterpret_cast<uint64_t>(out.data() + 3));
}

}  // namespace
}  // namespace warplens::test
