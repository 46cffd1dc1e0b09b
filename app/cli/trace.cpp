#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/progress_line.hpp"
#include "cli/trace_output.hpp"
#include "cli/user_kernels.hpp"
#include "debugger/survey.hpp"
#include "engine/resolve.hpp"
#include "io/files.hpp"
#include "process/descendants.hpp"
#include "worker/dispatcher.hpp"
#include "worker/user_version.hpp"

namespace warplens::cli {
namespace {

debugger::ThreadChoice followed_thread(const TraceOptions& options) {
  debugger::ThreadChoice thread{{options.launch.value_or(0)}, options.warp};
  std::ranges::copy(options.follow, thread.block.block.begin());
  return thread;
}

debugger::Session trace_program(const TraceOptions& options) {
  if (!options.pixel.empty())
    throw UsageError("a whole program has no picture, so choose a block with --follow");
  if (!options.input.empty() || !options.step.settings.empty() ||
      options.step.version != best_version || options.step.block_size != 0) {
    throw UsageError(
        "a whole program takes no INPUT, --kernel, --set or --block; its own arguments go after "
        "--");
  }
  ProgramSources sources{{options.operation}, options.nvcc_flags};
  std::ranges::copy(options.other_files, std::back_inserter(sources.files));
  const BuiltProgram built = build_program(sources, 0, {});
  std::cerr << built.compiler_output;
  if (built.executable.empty())
    throw Error("the program does not build" + (built.advice.empty() ? "" : ": " + built.advice));
  const DescendantKiller descendants;
  // Standard output is for the trace.
  return debugger::record_program(sources,
                                  {.executable = built.executable,
                                   .ptx_capability = built.ptx_capability,
                                   .arguments = options.arguments,
                                   .streams = {.input = STDIN_FILENO, .output = STDERR_FILENO},
                                   .name = sources.files[0].stem()},
                                  followed_thread(options), {});
}

Request request_to_trace(TraceOptions options) {
  if (!options.other_files.empty() || !options.nvcc_flags.empty() || !options.arguments.empty())
    throw UsageError("--with, --nvcc and -- are for a whole program, which has a main function");
  build_named_files(options.operation, options.step.version, "sim");
  const Step step = resolve(make_step(options.operation, options.step), Device::simulator());
  if (!find_version(step.operation, step.version).needs_gpu())
    throw UsageError(std::format("{} runs on the CPU, and has no kernels to trace", step.version));
  Request request{.input = parse_size(options.size),
                  .device = Device::simulator(),
                  .steps = {step},
                  .simulation = {.options = {.checks = false}}};
  if (!options.input.empty()) request.input = load_and_warn(options.input);
  return request;
}

/// Sets `thread` to the one that writes the pixel, if one is given.
debugger::Session trace_version(const TraceOptions& options, debugger::ThreadChoice& thread) {
  const Request request = request_to_trace(options);
  Dispatcher dispatcher;
  const ProgressLine progress;
  const CancelToken& cancel = progress.token();
  if (options.pixel.empty()) {
    const auto launches = debugger::list_launches(request, thread.block.launch, dispatcher, cancel);
    return debugger::record_version(request, launches, thread, dispatcher, cancel);
  }
  const debugger::Survey survey = debugger::survey_version(request, dispatcher, cancel);
  const Point pixel{options.pixel[0], options.pixel[1]};
  const debugger::PixelThread found =
      debugger::thread_of_pixel(survey, pixel, options.launch, dispatcher, cancel);
  if (!found.note.empty()) say(found.note);
  thread = found.thread;
  return debugger::record_version(survey.request, survey.simulated.seen.launches, thread,
                                  dispatcher, cancel);
}

}  // namespace

bool trace(const TraceOptions& options, const std::string& device_name) {
  if (device_name != "auto" && device_name != "sim")
    throw UsageError("trace runs on the simulator, so its device is sim or auto");
  if (options.pixel.empty() && options.follow.empty())
    throw UsageError("choose a thread with --pixel X,Y, or a block with --follow X[,Y[,Z]]");
  debugger::ThreadChoice thread = followed_thread(options);
  const bool is_program =
      is_cuda_file(options.operation) &&
      (!options.other_files.empty() || is_whole_program(read_text_file(options.operation)));
  const debugger::Session session =
      is_program ? trace_program(options) : trace_version(options, thread);
  (options.json ? print_steps_as_json : print_steps)(session, thread);
  return !session.replay.recording().fault;
}

}  // namespace warplens::cli
