#include <cmath>
#include <format>

#include "engine/gpu_lock.hpp"
#include "engine/gpus.hpp"
#include "engine/transfer.hpp"
#include "studies/studies.hpp"

namespace warplens::studies {
namespace {

/// The upload, and the fetching of the results that a user would want.
double transfer_time(const StepReport& report, const CancelToken& cancel) {
  const double upload = report.before.at(0).times.median();
  // A worker has downloaded its picture already.
  if (const auto download = std::ranges::find(report.after, "download", &StageTime::name);
      download != report.after.end())
    return upload + download->times.median();
  const GpuLock lock = lock_gpu(report.device, cancel);
  const std::vector<Image> results =
      report.picture.empty() ? report.outputs : std::vector{report.picture};
  Samples downloads;
  for (int sample = 0; sample < 3; ++sample) {
    double time = 0;
    for (const Image& result : results) time += transfer(result, Device::cpu()).microseconds;
    downloads.values.push_back(time);
  }
  return upload + downloads.median();
}

std::string describe_win(const Series& gpu, const Series& cpu) {
  const std::optional<double> pixels = crossing(gpu, cpu);
  if (!pixels) return "is still behind at the largest size";
  if (*pixels <= gpu.x[0]) return "wins at every size here";
  return std::format("wins from about {0:.0f}×{0:.0f}", std::sqrt(*pixels));
}

}  // namespace

std::optional<double> crossing(const Series& ours, const Series& theirs) {
  const auto lead = [&](size_t i) { return std::log(theirs.y[i] / ours.y[i]); };
  size_t first_win = std::min(ours.x.size(), theirs.x.size());
  if (first_win == 0 || lead(first_win - 1) <= 0) return {};
  while (first_win > 0 && lead(first_win - 1) > 0) --first_win;
  if (first_win == 0) return ours.x[0];
  const double share = lead(first_win - 1) / (lead(first_win - 1) - lead(first_win));
  return ours.x[first_win - 1] * std::pow(ours.x[first_win] / ours.x[first_win - 1], share);
}

Study race_cpu_against_gpu(const Context& context, const Step& step) {
  const bool is_plain = find_operation(step.operation).is_plain;
  constexpr int longest_side = 4096;
  constexpr double longest_for_one_core = 1000;  // In microseconds. Beyond it, threads win.
  const bool predicts = context.device.is_simulator();
  const std::string origin =
      (predicts ? context.predicted_card().name : device_name(context.device)) +
      ", squares of random data";
  Series cpu{predicts ? "CPU, measured" : "CPU"};
  Series kernels{"GPU, kernels alone"};
  Series whole{"GPU, with transfers"};
  Timing timing = study_timing;
  timing.explain = false;
  timing.upload_again = true;
  timing.limit = Seconds(1);
  bool cpu_keeps_up = !is_plain;
  for (int side = 8; side <= longest_side; side *= 2) {
    context.cancel.set_progress(std::log2(side) / std::log2(2 * longest_side));
    Request request{.input = Size{side, side}, .device = {}, .steps = {step}, .timing = timing};
    request.results.download = find_version(step.operation, step.version).user_code != nullptr;
    // The first run of a size pays for the pool's growing.
    auto gpu = context.measure(request);
    if (gpu && !gpu->is_prediction) gpu = context.measure(request);
    if (!gpu) break;
    kernels.add(side * side, gpu->total.median());
    whole.add(side * side, gpu->total.median() + transfer_time(*gpu, context.cancel));
    double on_cpu = INFINITY;
    // For a small picture, waking the threads takes longer than one core needs for the work.
    request.steps = {{step.operation, "cpu-threads", step.arguments}};
    for (const int threads : {0, 1}) {
      request.timing.cpu_threads = threads;
      const auto report = cpu_keeps_up ? context.measure(request) : std::nullopt;
      if (report) on_cpu = std::min(on_cpu, report->total.median());
      if (on_cpu > longest_for_one_core) break;
    }
    cpu_keeps_up = std::isfinite(on_cpu);
    if (cpu_keeps_up) cpu.add(side * side, on_cpu);
  }

  if (is_plain) {
    return {origin,
            {{.title = std::format("{} {} by size", step.operation, step.version),
              .x = {"pixels", Axis::Scale::powers_of_ten},
              .y = {"", Axis::Scale::microseconds},
              .series = {kernels, whole}}},
            "A plain kernel has no CPU version to compare with. The flat stretch is the cost of "
            "launching, and the upper line adds the upload and the download."};
  }
  const std::optional<double> with_transfers = crossing(whole, cpu);
  const std::optional<double> start = with_transfers ? with_transfers : crossing(kernels, cpu);
  const char* winner =
      with_transfers ? "the GPU wins from here, with transfers" : "kernels alone win from here";
  return {
      origin,
      {{.title = std::format("{}: {} against the faster of one CPU core and all cores",
                             step.operation, step.version),
        .x = {"pixels", Axis::Scale::powers_of_ten},
        .y = {"", Axis::Scale::microseconds},
        .series = {kernels, cpu, whole},
        .mark = start ? winner : "",
        .mark_x = start.value_or(0)}},
      std::format("With the data already there, the GPU {}. Counting the upload and the download, "
                  "it {}. Its flat stretch is the cost of launching.",
                  describe_win(kernels, cpu), describe_win(whole, cpu))};
}

}  // namespace warplens::studies
