// How threads run: branches, barriers, warp-wide instructions, atomics and the kinds of memory.
#include <cmath>
#include <span>

#include "simulator/kernels.hpp"
#include "simulator/support.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;

TEST_F(LikeAGpu, EveryThreadOfAThreeDimensionalLaunchHasItsIndex) {
  constexpr size_t threads = size_t{3} * 2 * 4 * 5 * 3 * 3;
  const DeviceArray<int> out(threads);
  must(launch(write_indices, {{3, 2, 4}, {5, 3, 3}}, out.data()));
  EXPECT_EQ(out.values(), counting(threads));
}

TEST_F(LikeAGpu, LanesLeaveALoopApartAndMeetAgain) {
  std::vector<int> expected;
  for (unsigned start = 1; start <= 64; ++start) {
    int& count = expected.emplace_back();
    for (unsigned n = start; n != 1 && (n % 2 == 0 || count <= 100); ++count)
      n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  }
  const DeviceArray<int> steps(64);
  const DeviceArray<int> sums(2);
  must(launch(collatz_then_sum, {1, 64}, steps.data(), sums.data()));
  EXPECT_EQ(steps.values(), expected);
  EXPECT_THAT(sums.values(), ElementsAre(std::reduce(expected.begin(), expected.begin() + 32),
                                         std::reduce(expected.begin() + 32, expected.end())));
}

TEST_F(LikeAGpu, ABarrierDoesNotWaitForThreadsThatHaveReturned) {
  const DeviceArray<int> out(128);
  must(launch(return_before_barrier, {1, 128}, out.data(), 50));
  const std::vector<int> values = out.values();
  for (int i = 0; i < 128; ++i) EXPECT_EQ(values[i], std::max(49 - i, -1));
}

TEST_F(LikeAGpu, ShufflesAndVotesKeepToTheirSegments) {
  const DeviceArray<int> out(256);
  must(launch(shuffle_and_vote, {1, 32}, out.data()));
  const std::vector<int> values = out.values();
  for (int lane = 0; lane < 32; ++lane) {
    EXPECT_THAT(std::span(values).subspan(8 * lane, 8),
                ElementsAre(lane / 8 * 8 + 3, lane % 16 < 3 ? lane : lane - 3,
                            lane % 8 > 2 ? lane : lane + 5, lane ^ 6, 0x1111 << (lane & 16),
                            lane / 16, 1 - lane / 16, 0xff << (lane / 8 * 8)));
  }
}

TEST_F(LikeAGpu, AShuffleFromALaneThatHasReturnedGivesZero) {
  const DeviceArray<int> out(counting(5));
  must(launch(shuffle_from_departed_lanes, {1, 5}, out.data()));
  EXPECT_THAT(out.values(), ElementsAre(102, 0, 0, 3, 4));
}

TEST_F(LikeAGpu, BarriersCountVotes) {
  const DeviceArray<int> out(3);
  must(launch(vote_at_barriers, {1, 100}, out.data()));
  EXPECT_THAT(out.values(), ElementsAre(34, 2, 1));
}

TEST_F(LikeAGpu, ASyncwarpMeetsOneInAnotherBranch) {
  const DeviceArray<int> out(zeros(32));
  must(launch(meet_from_two_branches, {1, 32}, out.data()));
  const std::vector<int> values = out.values();
  for (int i = 0; i < 32; ++i) EXPECT_EQ(values[i], i % 2 == 0 ? i + 1 : 99 + i);
}

TEST_F(LikeAGpu, AtomicsLoseNoUpdate) {
  constexpr int threads = 400 * 128;
  const DeviceArray<int> cells({0, 0, 0, 0, 0, 0, 0, 255, 0, 0});
  const DeviceArray<float> real(std::vector{0.0F});
  const DeviceArray<unsigned long long> wide(std::vector{0ULL});
  must(launch(use_every_atomic, {400, 128}, cells.data(), real.data(), wide.data()));
  EXPECT_THAT(cells.values(), ElementsAre(threads / 2 * (threads - 1), 101 - threads, threads - 101,
                                          200, 800, 0xfffff, 7, 240, 1, -1));
  EXPECT_EQ(real.values()[0], threads / 2);
  EXPECT_EQ(wide.values()[0], uint64_t{threads} << 32U);
}

TEST_F(LikeAGpu, ThreadsThatWaitForOneAnotherMakeProgress) {
  const DeviceArray<int> cells(zeros(4));
  must(launch(count_under_lock, {4, 64}, cells.data(), cells.data() + 1));
  must(launch(wait_for_a_later_warp, {1, 64}, cells.data() + 2));
  EXPECT_THAT(cells.values(), ElementsAre(0, 256, 9, 9));
  const DeviceArray<int> totals(zeros(500));
  must(launch(wait_for_the_block_before, {500, 1}, totals.data()));
  EXPECT_EQ(totals.values().back(), 500);
}

TEST_F(LikeAGpu, ACallTakesGlobalSharedAndLocalPointersAtOnce) {
  const DeviceArray<int> values(counting(32));
  must(launch(call_with_any_pointer, {1, 32}, values.data()));
  const std::vector<int> results = values.values();
  for (int lane = 0; lane < 32; ++lane) {
    const std::array old{lane, 200 + lane, 300 + lane % 8};
    EXPECT_EQ(results[lane], old.at(lane % 3) + (lane < 16 ? 1000 : -1));
  }
}

TEST_F(LikeAGpu, TheMathsLibraryIsAccurate) {
  const std::vector inputs{0.001F, 0.3F, 1.0F, 2.5F, 11.0F};
  const DeviceArray<float> in(inputs);
  const DeviceArray<double> out(50);
  must(launch(use_library_functions, {1, 5}, in.data(), out.data()));
  const std::vector<double> results = out.values();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double x = inputs[i];
    const std::array expected{std::sin(double{1e6F * inputs[i]}),
                              std::exp(x),
                              std::log10(x),
                              std::pow(x, double{2.4F}),
                              1 / std::sqrt(x),
                              std::log(x),
                              std::tanh(x),
                              std::cos(1e9 * x),
                              std::cbrt(x),
                              std::atan2(x, 2)};
    for (size_t k = 0; k < expected.size(); ++k) {
      EXPECT_NEAR(results[10 * i + k], expected.at(k),
                  (k < 7 ? 1e-6 : 1e-14) * std::max(std::abs(expected.at(k)), 1.0));
    }
  }
}

TEST_F(LikeAGpu, ConstantDeviceAndManagedVariablesAreReached) {
  const std::array written{8, 9};
  must(cudaMemcpyToSymbol(constant_table(), written.data(), sizeof(written), sizeof(int)));
  const DeviceArray<int> out(4);
  must(launch(use_variables, {1, 4}, out.data()));
  EXPECT_THAT(out.values(), ElementsAre(0, 8, 9, 0));
  int counter = 0;
  must(cudaMemcpyFromSymbol(&counter, device_counter(), sizeof(counter)));
  EXPECT_EQ(counter, 5 + 4);
  EXPECT_EQ(managed_counter(), 7 + 40);
  EXPECT_EQ(cudaMemcpyToSymbol(constant_table(), written.data(), 8, 12), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(static_cast<const void*>(&counter), &counter, 4),
            cudaErrorInvalidSymbol);
}

std::vector<float> fetched(cudaTextureAddressMode mode, bool normalised,
                           const std::vector<float2>& places) {
  // Four by two, in rows of eight.
  const DeviceArray<float> texels({1, 2, 3, 4, -1, -1, -1, -1, 5, 6, 7, 8, -1, -1, -1, -1});
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {texels.data(), cudaCreateChannelDesc<float>(), 4, 2, 32};
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = mode;
  sampling.normalizedCoords = normalised ? 1 : 0;
  cudaTextureObject_t texture = 0;
  must(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const DeviceArray<float2> in(places);
  const DeviceArray<float> out(places.size());
  must(launch(fetch_2d, {1, static_cast<unsigned>(places.size())}, texture, in.data(), out.data()));
  std::vector<float> values = out.values();
  must(cudaDestroyTextureObject(texture));
  return values;
}

TEST_F(LikeAGpu, TexturesClampWrapMirrorAndHaveBorders) {
  const std::vector<float2> places{{0.5F, 0.5F}, {2.9F, 1}, {-0.5F, 0}, {9, 9}};
  EXPECT_THAT(fetched(cudaAddressModeClamp, false, places), ElementsAre(1, 7, 1, 8));
  EXPECT_THAT(fetched(cudaAddressModeBorder, false, places), ElementsAre(1, 7, 0, 0));
  const std::vector<float2> shares{{0.3F, 0.7F}, {1.1F, 0.2F}, {-0.1F, -0.2F}};
  EXPECT_THAT(fetched(cudaAddressModeWrap, true, shares), ElementsAre(6, 1, 8));
  EXPECT_THAT(fetched(cudaAddressModeMirror, true, shares), ElementsAre(6, 4, 1));
}

TEST_F(LikeAGpu, ALinearTextureReadsZeroPastItsEnd) {
  const DeviceArray<int> texels({4, 5, 6, 7});
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {texels.data(), cudaCreateChannelDesc<int>(), 3 * sizeof(int)};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  must(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const DeviceArray<int> out(4);
  must(launch(fetch_1d, {1, 4}, texture, out.data()));
  EXPECT_THAT(out.values(), ElementsAre(4, 5, 6, 0));
  must(cudaDestroyTextureObject(texture));
}

TEST_F(LikeAGpu, PrintfWritesToStandardOutput) {
  const DeviceArray<char> name({'w', 'a', 'r', 'p', '\0'});
  testing::internal::CaptureStdout();
  const cudaError_t launched = launch(print_formats, {1, 32}, name.data());
  const cudaError_t ended = cudaDeviceSynchronize();
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "warp -3  2.50|ab  |1099511627776 z 0xff 100%\n");
  EXPECT_THAT((std::array{launched, ended}), testing::Each(cudaSuccess));
}

}  // namespace
}  // namespace warplens::test
