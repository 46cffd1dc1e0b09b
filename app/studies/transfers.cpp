#include <algorithm>
#include <cstring>
#include <format>
#include <memory>

#include "engine/gpu_lock.hpp"
#include "studies/probes.hpp"
#include "studies/studies.hpp"

namespace warplens::studies {
namespace {

constexpr Size frame{3840, 2160};
constexpr int frame_pixels = frame.width * frame.height;
constexpr size_t frame_bytes = sizeof(uchar4) * frame_pixels;
constexpr int stream_count = 4;

/// Makes a handle of the runtime's with `create`, and destroys it with `destroy`.
template <class T>
auto make_owned(const auto& create, cudaError_t (*destroy)(T*)) {
  T* handle = nullptr;
  check_cuda(create(&handle));
  return std::unique_ptr<T, cudaError_t (*)(T*)>(handle, destroy);
}

double copy_rate(void* to, const void* from, Device gpu) {
  Samples times;
  for (int sample = 0; sample < 5; ++sample) {
    const Clock::time_point start = Clock::now();
    check_cuda(cudaMemcpyAsync(to, from, frame_bytes, cudaMemcpyDefault, use(gpu)));
    synchronise(gpu);
    times.values.push_back(microseconds_since(start));
  }
  return gigabytes_per_second(frame_bytes, times.median());
}

/// For each part, the milliseconds at which its upload began, and its three stages ended.
using Timeline = std::vector<std::array<float, 4>>;

float end_of(const Timeline& timeline) {
  return std::ranges::max(timeline, {}, [](const auto& times) { return times[3]; })[3];
}

/// Uploads, maps and downloads the frame in `parts`, each on a stream of its own.
Timeline time_in_parts(int parts, uchar4* on_host, uchar4* on_gpu) {
  using Stream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
  std::vector<Stream> streams;
  std::vector<Event> events;
  for (int part = 0; part < parts; ++part) {
    streams.push_back(make_owned(cudaStreamCreate, cudaStreamDestroy));
    for (int i = 0; i < 4; ++i) events.push_back(make_owned(cudaEventCreate, cudaEventDestroy));
  }
  const int pixels = frame_pixels / parts;
  for (int part = 0; part < parts; ++part) {
    cudaStream_t stream = streams[part].get();
    const auto mark = [&](int i) {
      check_cuda(cudaEventRecord(events[4 * part + i].get(), stream));
    };
    const auto copy = [&](uchar4* to, const uchar4* from) {
      check_cuda(cudaMemcpyAsync(to + part * pixels, from + part * pixels, frame_bytes / parts,
                                 cudaMemcpyDefault, stream));
    };
    // Uploads share one engine. Waiting here keeps the queueing out of their bars.
    if (part > 0) check_cuda(cudaStreamWaitEvent(stream, events[4 * part - 3].get()));
    mark(0);
    copy(on_gpu, on_host);
    mark(1);
    enqueue_heavy_map(stream, {on_gpu + part * pixels, pixels});
    mark(2);
    copy(on_host, on_gpu);
    mark(3);
  }
  for (const Stream& stream : streams) check_cuda(cudaStreamSynchronize(stream.get()));

  Timeline timeline(parts);
  for (int i = 0; i < 4 * parts; ++i)
    check_cuda(cudaEventElapsedTime(&timeline[i / 4][i % 4], events[0].get(), events[i].get()));
  return timeline;
}

/// Adds a row for each part, and returns the milliseconds of the whole.
double add_timeline(Chart& chart, int parts, uchar4* on_host, uchar4* on_gpu) {
  // The median of several, since the window's own drawing can get in the way of one.
  std::array<Timeline, 9> runs;
  for (Timeline& run : runs) run = time_in_parts(parts, on_host, on_gpu);
  std::ranges::sort(runs, {}, end_of);
  const Timeline& median = runs[runs.size() / 2];
  for (int part = 0; part < parts; ++part) {
    for (int i = 0; i < 3; ++i)
      chart.series[i].add(median[part][i + 1], static_cast<double>(chart.rows.size()), "",
                          median[part][i]);
    chart.rows.push_back(parts == 1 ? "one stream"
                                    : std::format("stream {} of {}", part + 1, parts));
  }
  return end_of(median);
}

}  // namespace

Study compare_transfers(const Context& context) {
  using enum Series::Style;
  const GpuLock lock = lock_gpu(context.device, context.cancel);
  const Buffer on_gpu(frame_bytes, context.device);
  // A Buffer may get a block that was pinned for an earlier picture.
  std::vector<std::byte> pageable(frame_bytes, std::byte{1});
  const PinnedMemory pinned = allocate_pinned(frame_bytes);
  std::memset(pinned.get(), 1, frame_bytes);

  Chart rates{
      "Pageable against pinned memory", {"GB/s"}, {}, {{"pageable", bars}, {"pinned", bars}}};
  for (const bool up : {true, false}) {
    for (size_t kind = 0; kind < 2; ++kind) {
      void* on_host = kind == 0 ? pageable.data() : pinned.get();
      const double rate = up ? copy_rate(on_gpu.data(), on_host, context.device)
                             : copy_rate(on_host, on_gpu.data(), context.device);
      rates.series[kind].add(rate, static_cast<double>(rates.rows.size()),
                             std::format("{:.1f}", rate));
      rates.rows.emplace_back(up ? "upload" : "download");
    }
  }

  Chart timeline{"Copies overlapped with a kernel",
                 {"milliseconds"},
                 {},
                 {{"upload", bars}, {"kernel", bars}, {"download", bars}}};
  const auto add = [&](int parts) {
    return add_timeline(timeline, parts, static_cast<uchar4*>(pinned.get()),
                        reinterpret_cast<uchar4*>(on_gpu.data()));
  };
  const double in_turn = add(1);
  const double overlapped = add(stream_count);
  return {
      context.describe(frame),
      {rates, timeline},
      std::format("Pinned memory uploads {:.1f} times as fast, since the driver need not copy it "
                  "first. One stream takes {:.2f} ms over this frame; in {} parts, whose copies "
                  "and kernels overlap, it takes {:.2f} ms.",
                  rates.series[1].x[0] / rates.series[0].x[0], in_turn, stream_count, overlapped)};
}

}  // namespace warplens::studies
