// The runtime's calls: limits and their errors, memory, streams, events and graphs.
#include "simulator/kernels.hpp"
#include "simulator/support.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;

TEST_F(LikeAGpu, ALaunchPastALimitIsRefusedAndForgotten) {
  expect_a_refused_launch();
  const DeviceArray<int> value(zeros(1));
  const std::vector<Geometry> refused{
      {1, 1025},          {1, {32, 33}},  {1, {1, 1, 65}},      {1, 0}, {0, 1}, {{1, 65536}, 1},
      {{1, 1, 65536}, 1}, {1U << 31U, 1}, {1, 1, 48 * 1024 + 1}};
  for (size_t i = 0; i < refused.size(); ++i) {
    launch_with_chevrons(refused[i].grid, refused[i].block, refused[i].shared_bytes, value.data());
    EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidValue) << i;
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue) << i;
    EXPECT_EQ(cudaGetLastError(), cudaSuccess) << i;
    EXPECT_EQ(launch(add, refused[i], value.data(), 1), cudaErrorInvalidValue) << i;
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue) << i;
  }
  launch_with_chevrons({1, 65535}, 1, size_t{48} * 1024, value.data());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_THAT(value.values(), ElementsAre(0));
}

TEST_F(LikeAGpu, AKernelsBoundsAndRegistersLimitItsBlock) {
  expect_a_refused_launch();
  EXPECT_EQ(launch(at_most_128_threads, {1, 128}), cudaSuccess);
  EXPECT_EQ(launch(at_most_128_threads, {1, 129}), cudaErrorInvalidValue);

  cudaFuncAttributes attributes{};
  must(cudaFuncGetAttributes(&attributes, handle_of(hold_many_registers)));
  ASSERT_GT(attributes.numRegs, 100);
  ASSERT_LE(attributes.numRegs, 128);
  EXPECT_EQ(attributes.maxThreadsPerBlock, 512);
  const DeviceArray<float> values(std::vector<float>(100));
  EXPECT_EQ(launch(hold_many_registers, {1, 512}, values.data()), cudaSuccess);
  EXPECT_EQ(launch(hold_many_registers, {1, 513}, values.data()), cudaErrorLaunchOutOfResources);
  int blocks = 0;
  must(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hold_many_registers, 128, 0));
  EXPECT_EQ(blocks, 4);
}

TEST_F(LikeAGpu, MoreSharedMemoryMustBeAskedFor) {
  expect_a_refused_launch();
  const DeviceArray<int> values(counting(4));
  const auto reverse = [&] {
    return launch(reverse_in_dynamic_shared, {1, 4, 60'000}, values.data(), 14'999);
  };
  const auto allow = [](int bytes) {
    return cudaFuncSetAttribute(handle_of(reverse_in_dynamic_shared),
                                cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  EXPECT_EQ(reverse(), cudaErrorInvalidValue);
  EXPECT_EQ(allow(300'000), cudaErrorInvalidValue);
  EXPECT_EQ(allow(60'000), cudaSuccess);
  EXPECT_EQ(reverse(), cudaSuccess);
  EXPECT_THAT(values.values(), ElementsAre(3, 2, 1, 0));
}

TEST_F(LikeAGpu, BadMemoryCallsGiveTheRuntimesErrors) {
  const DeviceArray<int> values(counting(4));
  std::vector<int> host(1'000'000);
  void* pointer = nullptr;
  EXPECT_EQ(cudaMalloc(&pointer, size_t{1} << 50U), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaFree(nullptr), cudaSuccess);
  EXPECT_EQ(cudaFree(host.data()), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(values.data() + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host.data(), values.data(), 20, cudaMemcpyDeviceToHost),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host.data(), values.data(), 16, cudaMemcpyHostToDevice),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(values.data(), 0, 20), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy2D(values.data(), 4, host.data(), 8, 8, 2, cudaMemcpyHostToDevice),
            cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);
  EXPECT_STREQ(cudaGetErrorString(cudaGetLastError()), "invalid device ordinal");
  EXPECT_EQ(values.values(), counting(4));
}

TEST_F(LikeAGpu, KernelsReachManagedAndPinnedMemory) {
  int* managed = nullptr;
  int* pinned = nullptr;
  must(cudaMallocManaged(&managed, sizeof(int)));
  must(cudaMallocHost(&pinned, sizeof(int)));
  *managed = 1;
  *pinned = 2;
  must(launch(add, {1, 1}, managed, 10));
  must(launch(add, {1, 1}, pinned, 20));
  must(cudaDeviceSynchronize());
  EXPECT_EQ(*managed + *pinned, 33);
  must(cudaFree(managed));
  must(cudaFreeHost(pinned));
}

TEST_F(LikeAGpu, PitchedRowsAreFilledAndCopied) {
  void* rows = nullptr;
  size_t pitch = 0;
  must(cudaMallocPitch(&rows, &pitch, 3, 2));
  std::string text = "abcdef";
  must(cudaMemcpy2D(rows, pitch, text.data(), 3, 3, 2, cudaMemcpyDefault));
  must(cudaMemset2D(rows, pitch, '-', 1, 2));
  must(cudaMemcpy2D(text.data(), 3, rows, pitch, 3, 2, cudaMemcpyDefault));
  EXPECT_EQ(text, "-bc-ef");
  must(cudaFree(rows));
}

struct TwoStreams {
  TwoStreams() {
    for (cudaStream_t* stream : {&first, &second}) must(cudaStreamCreate(stream));
    for (cudaEvent_t* event : {&forked, &joined}) must(cudaEventCreate(event));
  }
  TwoStreams(const TwoStreams&) = delete;
  TwoStreams& operator=(const TwoStreams&) = delete;
  ~TwoStreams() {
    for (cudaStream_t stream : {first, second}) cudaStreamDestroy(stream);
    for (cudaEvent_t event : {forked, joined}) cudaEventDestroy(event);
  }

  /// (value + 1) * 10 + 2, with the product on the second stream.
  void enqueue(int* value) const {
    must(launch(add, {1, 1, 0, first}, value, 1));
    must(cudaEventRecord(forked, first));
    must(cudaStreamWaitEvent(second, forked));
    must(launch(multiply, {1, 1, 0, second}, value, 10));
    must(cudaEventRecord(joined, second));
    must(cudaStreamWaitEvent(first, joined));
    must(launch(add, {1, 1, 0, first}, value, 2));
  }

  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t forked = nullptr;
  cudaEvent_t joined = nullptr;
};

TEST_F(LikeAGpu, EventsOrderStreamsAndTimeThem) {
  const TwoStreams streams;
  const DeviceArray<int> value(zeros(1));
  float milliseconds = 0;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, streams.forked, streams.joined),
            cudaErrorInvalidResourceHandle);
  streams.enqueue(value.data());
  must(cudaStreamSynchronize(streams.first));
  EXPECT_THAT(value.values(), ElementsAre(12));
  must(cudaEventElapsedTime(&milliseconds, streams.forked, streams.joined));
  EXPECT_GT(milliseconds, 0);
}

TEST_F(LikeAGpu, AGraphRunsWhatWasCapturedEachTimeThatItIsLaunched) {
  const TwoStreams streams;
  const DeviceArray<int> value(zeros(1));
  cudaGraph_t graph = nullptr;
  must(cudaStreamBeginCapture(streams.first, cudaStreamCaptureModeGlobal));
  streams.enqueue(value.data());
  must(cudaStreamEndCapture(streams.first, &graph));
  EXPECT_THAT(value.values(), ElementsAre(0));

  size_t nodes = 0;
  must(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 3U);
  cudaGraphExec_t ready = nullptr;
  must(cudaGraphInstantiate(&ready, graph));
  must(cudaGraphDestroy(graph));
  for (int run = 0; run < 2; ++run) must(cudaGraphLaunch(ready, streams.second));
  EXPECT_THAT(value.values(), ElementsAre(132));
  must(cudaGraphExecDestroy(ready));
}

}  // namespace
}  // namespace warplens::test
