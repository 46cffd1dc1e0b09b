#include "pipeline/video_file.hpp"

#include <algorithm>
#include <format>

#include "core/convert.hpp"
#include "core/host_memory.hpp"
#include "engine/resolve.hpp"
#include "engine/thread_pool.hpp"
#include "pipeline/in_order.hpp"
#include "pipeline/memory_budget.hpp"
#include "video/encoder.hpp"

namespace warplens {
namespace {

struct FrameInFlight {
  Frame frame;
  PhaseLog log;
  bool is_first = false;
  Report report = {};
};

/// The first frame's report stands for all, with the times of further frames as its samples.
void add_frame_report(Report& whole, Report frame) {
  constexpr size_t most_samples = 1000;
  if (whole.steps.empty()) {
    whole.steps = std::move(frame.steps);
    for (StepReport& step : whole.steps) step.summary = {};  // It is of one frame only.
    return;
  }
  for (size_t i = 0; i < whole.steps.size(); ++i) {
    std::vector<double>& times = whole.steps[i].total.values;
    if (times.size() < most_samples) times.push_back(frame.steps[i].total.median());
  }
}

/// As a transpose does, and two of them do not.
bool swaps_sides(const std::vector<Step>& steps) {
  Size size{2, 1};
  for (const Step& step : steps) {
    const Output& output = find_operation(step.operation).outputs.front();
    if (output.size != nullptr) size = output.size(size, step.arguments);
  }
  return size == Size{1, 2};
}

Image as_video_picture(const Image& result) {
  return convert(result.transparent() ? over_white(result) : result, Format::rgba8);
}

}  // namespace

Request request_for_frame(Request request, const Frame& frame) {
  request.input = frame.picture;
  for (Step& step : request.steps) step = with_clock_advanced(step, frame.seconds);
  return request;
}

void filter_video(const FileTask& task, const FileSettings& settings, SharedRunner& runner,
                  FileOutcome& outcome, const std::function<void(double)>& on_frame,
                  const CancelToken& cancel) {
  const Video video = open_video(task.input, cancel);
  outcome.info.warnings = video.warnings;
  for (const std::string& warning : video.warnings)
    outcome.messages.push_back(task.name() + ": " + warning);
  const std::unique_ptr<FrameReader> reader = read_frames(video, {.refuses_damage = true});
  VideoEncoder encoder(task.output, video,
                       {settings.quality, settings.strip, swaps_sides(settings.request.steps)});
  // One frame is being read, one written, and the others are filtered.
  const int threads = settings.request.device.is_simulator() ? 1 : 4;
  const HostMemoryReuse reuse(threads * bytes_to_filter(video.size));
  outcome.cpu_threads = divide_up(usable_cores(), std::min(threads, 2));
  int64_t taken = 0;
  bool needs_survey = true;

  const auto take = [&](int /*thread*/) -> std::optional<FrameInFlight> {
    PhaseLog log;
    log.enter(Phase::decode);
    const std::optional<Frame> frame = reader->next(cancel);
    if (!frame) return {};
    return FrameInFlight{*frame, log, taken++ == 0};
  };
  const auto filter = [&](FrameInFlight item) {
    Request request = request_for_frame(settings.request, item.frame);
    request.timing.cpu_threads = outcome.cpu_threads;
    request.timing.warm_up = request.checks.rehearsal = item.is_first;
    request.results.illustrate = false;
    // A wrong kernel would be reported for every frame, each time in other words.
    if (!item.is_first && !settings.must_match_reference) {
      request.checks.reference = request.checks.unwritten_pixels = false;
      request.checks.poison = needs_survey;
    }
    item.report = runner.run(std::move(request), item.log, cancel);
    if (item.is_first)
      needs_survey = std::ranges::any_of(item.report.steps, &StepReport::needs_survey);
    if (item.report.done()) item.frame.picture = as_video_picture(item.report.steps.back().picture);
    for (StepReport& step : item.report.steps) {
      step.drop_images();
      if (!item.is_first) step.warnings.clear();
    }
    item.log.leave();
    return item;
  };
  const auto write = [&](FrameInFlight item) {
    naming_task(task, [&] { expect_good_run(item.report, task, settings, outcome); });
    item.log.enter(Phase::encode);
    encoder.write(item.frame, cancel);
    item.log.leave();
    item.log.add_to(outcome.phases);
    add_frame_report(outcome.report, std::move(item.report));
    on_frame(video.seconds > 0 ? std::clamp(item.frame.seconds / video.seconds, 0.0, 1.0) : 0);
  };
  // No other frame may reach a GPU before a user's kernel has been rehearsed on this one.
  if (const std::optional<FrameInFlight> first = take(0)) {
    if (first->frame.seconds > video.encoding.start_seconds + 0.1) {
      outcome.messages.push_back(
          std::format("{}: the frames before {:.1f} s cannot be decoded, and are left out",
                      task.name(), first->frame.seconds));
    }
    write(filter(*first));
  }
  run_in_order({threads, static_cast<size_t>(threads)}, take, filter, write);
  encoder.finish(cancel);
  outcome.frames = taken;
  for (const std::string& loss : encoder.losses())
    outcome.messages.push_back(task.output.string() + ": " + loss);
}

}  // namespace warplens
