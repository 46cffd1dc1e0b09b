#include "engine/engine.hpp"

#include <cstring>
#include <format>

#include "core/convert.hpp"
#include "engine/cpu_run.hpp"
#include "engine/gpu_lock.hpp"
#include "engine/inspector.hpp"
#include "engine/launches.hpp"
#include "engine/prediction.hpp"
#include "engine/resolve.hpp"
#include "engine/sampling.hpp"
#include "engine/simulated_run.hpp"
#include "engine/step_images.hpp"
#include "engine/transfer.hpp"

namespace warplens {
namespace {

/// The wall time of `work`, and of what it enqueues on `device`.
template <class Work>
double wall_microseconds(Device device, const Work& work) {
  synchronise(device);
  const Clock::time_point start = Clock::now();
  work();
  synchronise(device);
  return microseconds_since(start);
}

void illustrate(StepReport& report, const Image& source) {
  const Image picture = convert(source.on(Device::cpu()), Format::rgba8);
  report.illustration =
      find_operation(report.step.operation).illustrate(picture, on_host(report.outputs));
}

void expect_to_compute(const Version& version, const Step& step) {
  if (version.plain ? version.plain->function.address == nullptr : !version.prepare)
    throw UsageError(step.version + " runs only in a worker");
  if (!version.computes(step.arguments))
    throw Declined("it computes only method=" + version.method);
}

/// From the outputs to the picture, and to what the report says about it.
void finish_step(StepReport& report, const Request& request, const Image& source) {
  const Operation& operation = find_operation(report.step.operation);
  const double finishing = wall_microseconds(report.device, [&] {
    report.picture = picture_from(operation, report.outputs[0], report.source);
  });
  if (!report.picture.empty() && report.picture != report.outputs[0]) {
    report.after.push_back({"alpha", {{finishing}}});
  }
  if (request.results.illustrate && operation.illustrate != nullptr) illustrate(report, source);
  if (request.results.illustrate && operation.summarise != nullptr && !report.version().plain)
    report.summary = operation.summarise(report.outputs, report.step.arguments);
  if (request.checks.reference && !operation.is_plain)
    report.verdict.state = Verdict::State::checking;
}

}  // namespace

Report Engine::run_or_throw(const Request& request, const CancelToken& cancel) {
  if (request.steps.empty()) throw UsageError("there is nothing to run");
  if (request.device.is_simulator()) throw UsageError("the simulator runs only in a worker");
  if (request.device.is_remote()) throw UsageError("a remote GPU is reached only through a worker");
  if (request.simulation.only_predicts() && request.steps.size() > 1)
    throw UsageError("a prediction makes no picture, so it is of one step at a time");
  Report report;
  Image source = input_of(request);
  for (const Step& step : request.steps) {
    if (source.empty()) throw UsageError("only a filter's result can go on to another step");
    const Step resolved = resolve(step, request.device);
    try {
      report.steps.push_back(run_step(request, resolved, source, report.steps.empty(), cancel));
      if (request.checks.reference && !report.steps.back().picture.empty() &&
          find_operation(step.operation).is_plain)
        check_against_first_kernel(report.steps.back(), request, cancel);
    } catch (const Declined& why) {
      if (request.steps.size() == 1) throw;
      throw Declined(std::format("step {}, {} {}, declines: {}", report.steps.size() + 1,
                                 resolved.operation, resolved.version, why.what()));
    }
    source = report.steps.back().picture;
  }
  StepReport& last = report.steps.back();
  // A plain filter's linear light goes whole to a further step, but results have 8 bits.
  if (!last.picture.empty() && last.picture.format() == Format::rgba32f) {
    const GpuLock lock = lock_gpu(last.device, cancel);
    const double time = wall_microseconds(
        last.device, [&] { last.picture = convert(last.picture, Format::rgba8); });
    last.after.push_back({"convert", {{time}}});
  }
  if (request.results.download && last.picture.device().is_gpu()) {
    const GpuLock lock = lock_gpu(last.device, cancel);
    const auto [picture, time] = transfer(last.picture, Device::cpu());
    last.picture = picture;
    last.after.push_back({"download", {{time}}});
  }
  return report;
}

void Engine::check_against_first_kernel(StepReport& report, const Request& request,
                                        const CancelToken& cancel) {
  const Request unchecked{.input = {},
                          .device = request.device,
                          .steps = {},
                          .timing = for_result_only,
                          .simulation = {.options = {.checks = false}}};
  ladder_check_.judge(report, [&](const Step& first) {
    return run_step(unchecked, first, report.source, false, cancel);
  });
}

Image Engine::input_of(const Request& request) {
  if (const auto* image = std::get_if<Image>(&request.input)) {
    random_input_ = {};
    return *image;
  }
  const Size size = std::get<Size>(request.input);
  const Operation& operation = find_operation(request.steps[0].operation);
  if (random_input_.first != &operation || random_input_.second.size() != size) {
    random_input_ = {&operation, operation.random_input(size, 1)};
  }
  return random_input_.second;
}

Engine::DeviceState& Engine::state_of(Device device) {
  DeviceState& state = devices_[device];
  if (device.is_gpu() && !state.gpu_run) state.gpu_run = std::make_unique<GpuRun>(device);
  return state;
}

ThreadPool& Engine::pool_of(int threads) {
  if (threads == 0) threads = usable_cores();
  if (!pool_ || pool_->threads() != threads) pool_.emplace(threads);
  return *pool_;
}

void Engine::stage_input(StepReport& report, const Image& source, StagedInput& staged,
                         bool upload_again) {
  const Device device = report.device;
  if (staged.source != source) staged = {};
  if (staged.source.empty() || upload_again) {
    const auto [uploaded, time] = transfer(source, device);
    staged.source = uploaded;
    staged.upload_microseconds = time;
  }
  if (staged.operation != report.step.operation) {
    const Operation& operation = find_operation(report.step.operation);
    staged.convert_microseconds =
        wall_microseconds(device, [&] { staged.input = input_for(operation, staged.source); });
    staged.operation = operation.name;
  }
  if (staged.input == source) staged.input = staged.source;  // Lets an earlier upload go.

  report.source = staged.source;
  report.input = staged.input;
  if (source.device() != device) {
    report.before.push_back(
        {device.is_gpu() ? "upload" : "download", {{staged.upload_microseconds}}});
  }
  if (staged.input != source) report.before.push_back({"convert", {{staged.convert_microseconds}}});
}

StepReport Engine::run_step(const Request& request, const Step& step, const Image& source,
                            bool is_first, const CancelToken& cancel) {
  const Operation& operation = find_operation(step.operation);
  const Timing& timing = request.timing;
  StepReport report;
  report.step = step;
  report.size = source.size();
  expect_to_compute(report.version(), step);
  report.device = report.version().needs_gpu() ? request.device : Device::cpu();
  report.cost = operation.cost(source.size(), step.arguments);
  // A CPU version holds it only while its source comes from the GPU.
  GpuLock lock = lock_gpu(report.device.is_gpu() ? report.device : source.device(), cancel);
  const bool is_simulated = report.device.is_gpu() && simulator_ != nullptr;
  if (timing.explain && !is_simulated) report.copy_gigabytes_per_second = copy_rate(report.device);
  if (is_simulated && request.simulation.only_predicts()) {
    predict_step(report, request, source, cancel);
    return report;
  }
  StagedInput passing;  // A later step's source is new in every run, and not worth keeping.
  stage_input(report, source,
              is_first && !request.results.spare_memory ? state_of(report.device).staged : passing,
              timing.upload_again);

  if (!report.device.is_gpu()) lock = {};
  std::optional<StepSetup> kept_setup(std::in_place, step, report.input);
  StepSetup& setup = *kept_setup;
  bool has_transparency = false;
  if (request.results.inspect == Results::Inspect::nothing) {
    has_transparency = measure(report, request, setup, cancel, {});
  } else {
    inspect(report, request, source, setup, cancel);
  }
  if (is_simulated && request.simulation.options.follow) {
    report.drop_images();  // Most of the result was never made.
    return report;
  }

  report.outputs = setup.results();
  if (has_transparency && operation.is_plain) report.outputs[0].set_transparent(true);
  if (const auto& find_defect = report.version().find_defect; find_defect && !report.defect) {
    if (std::string defect = find_defect(); !defect.empty())
      report.defect = {std::move(defect), true};
  }
  if (request.results.spare_memory) {
    kept_setup.reset();
    report.input = passing.input = {};
  }
  finish_step(report, request, source);
  return report;
}

void Engine::predict_step(StepReport& report, const Request& request, const Image& source,
                          const CancelToken& cancel) {
  const Operation& operation = find_operation(report.step.operation);
  // The host converts a large picture much faster than the simulator would.
  StagedInput& staged = predicted_input_;
  if (staged.source != source || staged.operation != operation.name) {
    staged = {};
    staged = {source, input_for(operation, source).on(report.device), operation.name};
  }
  StepSetup setup(report.step, staged.input);
  measure(report, request, setup, cancel, {});
  size_t output_bytes = 0;
  for (const MemoryRegion& region : setup.regions()) {
    // Of a filter's outputs, only the picture is fetched.
    if (region.is_output && (output_bytes == 0 || operation.role != Operation::Role::filter))
      output_bytes += region.bytes;
  }
  adopt_prediction(report, source.buffer().bytes(), output_bytes);
}

void Engine::inspect(StepReport& report, const Request& request, const Image& source,
                     StepSetup& setup, const CancelToken& cancel) {
  Inspector inspector(report.step, source, report.device);
  const bool of_steps = request.results.inspect == Results::Inspect::steps;
  measure(report, request, setup, cancel, [&](const StepShown& shown) {
    cancel.throw_if_cancelled();
    if (of_steps) inspector.note_step(shown);
  });
  if (report.simulated && report.simulated->seen.trace) {
    inspector.note_barriers(*report.simulated->seen.trace);
  } else if (!of_steps) {
    inspector.note_stages(setup, setup.results());
  }
  report.inside = std::move(inspector.inside);
}

bool Engine::measure(StepReport& report, const Request& request, StepSetup& setup,
                     const CancelToken& cancel,
                     const std::function<void(const StepShown&)>& on_step) {
  const Operation& operation = find_operation(report.step.operation);
  const Timing& timing = request.timing;
  const Launch launch = setup.bind();
  if (!report.device.is_gpu()) {
    CpuRun run(pool_of(timing.cpu_threads), cancel, timing.limit);
    run.on_step = on_step;
    take_samples(report, request, setup, [&] { return run.time(launch); }, cancel);
    return false;
  }
  GpuRun& run = *state_of(report.device).gpu_run;
  const bool is_queued = !report.version().synchronises;
  run.on_step = {};
  std::optional<SimulatedRun> simulated;
  if (simulator_ != nullptr) {
    if (is_queued) report.launches = capture_launches(run, launch);
    simulated.emplace(*simulator_, run, setup, request, cancel, report.launches);
  } else {
    if (timing.warm_up) run.enqueue_untimed(launch);
    synchronise(report.device);
    run.set_method({.hold_stream = timing.warm_up && !operation.teaches_launch_gaps && is_queued,
                    .cold_cache = timing.cold_cache});
    report.cold_cache = timing.cold_cache;
  }
  const auto run_once = [&] { return simulated ? simulated->time(launch) : run.time(launch); };
  run.on_step = on_step;
  take_samples(report, request, setup, run_once, cancel);
  run.on_step = {};
  const bool has_transparency = look_for_mistakes(report, request, setup, run_once);
  if (simulated) {
    report.simulated = simulated->result(report);
  } else if (timing.explain && is_queued) {
    report.launches = capture_launches(run, launch);
  }
  return has_transparency;
}

// The copy of an 8K image, timed as a version is, and counting the bytes read and written.
double Engine::copy_rate(Device device) {
  DeviceState& state = state_of(device);
  if (state.copy_gigabytes_per_second > 0) return state.copy_gigabytes_per_second;

  constexpr int bytes = 7680 * 4320 * 4;
  const Buffer from(bytes, device);
  const Buffer to(bytes, device);
  from.fill(1);
  const auto copy = [&](Run& run) {
    if (device.is_gpu()) {
      to.copy_from(from.data(), device);
      return;
    }
    run.parallel_for(bytes, 1 << 22, [&](int begin, int end) {
      std::memcpy(to.data() + begin, from.data() + begin, end - begin);
    });
  };
  CpuRun cpu_run(pool_of(0), {});
  TimedRun& run = device.is_gpu() ? static_cast<TimedRun&>(*state.gpu_run) : cpu_run;
  if (device.is_gpu()) state.gpu_run->set_method({.hold_stream = false, .cold_cache = false});
  run.time(Launch::of(copy));
  if (device.is_gpu()) state.gpu_run->set_method({.hold_stream = true, .cold_cache = true});
  Samples times;
  for (int sample = 0; sample < (device.is_gpu() ? 15 : 3); ++sample) {
    times.values.push_back(run.time(Launch::of(copy)).total);
  }
  return state.copy_gigabytes_per_second = gigabytes_per_second(2.0 * bytes, times.median());
}

}  // namespace warplens
