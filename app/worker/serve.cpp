#include "worker/serve.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

#include "core/host_memory.hpp"
#include "engine/engine.hpp"
#include "simulator/wording.hpp"
#include "user_code/loader.hpp"
#include "user_code/run_warnings.hpp"
#include "worker/last_words.hpp"
#include "worker/link.hpp"

namespace warplens {
namespace {

Channel take_standard_streams() {
  Channel channel(Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)),
                  Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)));
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup2(nothing.number(), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return channel;
}

Gpu first_gpu() {
  if (sim::find_control() != nullptr) return {.device = {}, .name = "simulator"};
  const GpuSurvey& survey = survey_gpus();
  return survey.gpus.empty() ? Gpu{.device = {}, .name = {}, .problem = survey.why_none}
                             : survey.gpus[0];
}

Report serve(Engine& engine, const Request& request, const CancelToken& cancel) {
  Report report;
  try {
    for (const UserCode& code : request.user_code) {
      const BuiltFile& built = load_user_code(code);
      report.diagnostics = built.diagnostics;
      for (const Version& version : built.contents.versions) {
        report.user_versions.push_back(
            {version.operation, version.name, version.idea, version.block_sizes,
             version.stage_choices, version.steps, version.method,
             version.plain ? std::optional(version.plain->signature) : std::nullopt});
      }
    }
  } catch (const Error& error) {
    return {.status = Report::Status::failed, .message = error.what()};
  }
  if (request.steps.empty() && !request.user_code.empty()) return report;
  report = engine.run(request, cancel);
  (void)std::fflush(stdout);  // What a user's code printed.
  for (std::string& warning : std::exchange(run_warnings(), {})) {
    if (!report.steps.empty()) report.steps.back().warnings.push_back(std::move(warning));
  }
  if (request.results.times_only || request.results.spare_memory) {
    const Image result = report.steps.empty() ? Image() : report.steps.back().picture;
    std::ranges::for_each(report.steps, &StepReport::drop_images);
    if (!request.results.times_only && !result.empty()) report.steps.back().picture = result;
  }
  return report;
}

/// The calling thread listens, so that it hears a cancel or the pipe's end during a run.
class Server {
 public:
  void listen() {
    listen_for_last_words([this](const std::string& cause) { answer_before_ending(cause); });
    try {
      link_.send(Hello{WARPLENS_VERSION, sim::find_control() != nullptr, first_gpu()});
      for (;;) attend();
    } catch (const ChannelClosed&) {
      leave_if_running(EXIT_SUCCESS, "");
    } catch (const std::exception& error) {
      leave_if_running(EXIT_FAILURE, error.what());
      throw;
    }
  }

 private:
  void attend() {
    const bool has_message = channel_.can_read(std::chrono::milliseconds(50));
    const std::scoped_lock lock(mutex_);
    if (!has_message) {
      if (request_) link_.send(Progress{cancel_.progress()});
      return;
    }
    Message message = link_.receive();
    if (std::holds_alternative<Cancel>(message)) {
      cancel_.cancel();
      return;
    }
    if (request_ || !std::holds_alternative<Request>(message))
      throw Error("the worker was sent a message out of turn");
    request_ = std::get<Request>(std::move(message));
    cancel_ = {};
    posted_.notify_one();
  }

  /// A kernel cannot be waited for: it may never end.
  void leave_if_running(int status, std::string_view why) {
    const std::scoped_lock lock(mutex_);
    if (!request_) return;
    if (!why.empty()) std::cerr << "warplens: " << why << '\n';
    std::_Exit(status);
  }

  void run_requests(const std::stop_token& stop) {
    // Each frame of a video would otherwise pin new memory, on its way in and on its way out.
    const HostMemoryReuse reuse(size_t{150} << 20U);
    Engine engine;
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [this] { return request_.has_value(); })) {
      const Request request = request_.value_or(Request{});
      const CancelToken cancel = cancel_;
      lock.unlock();
      Report report = serve(engine, request, cancel);
      lock.lock();
      answer(std::move(report));
      request_.reset();
    }
  }

  /// The simulator's findings would be lost with the process, and one of them is often the cause.
  void answer_before_ending(const std::string& cause) {
    // It stays locked, so that nothing follows this answer. Its holder may be the thread that
    // fails.
    const bool can_answer = mutex_.try_lock_for(std::chrono::seconds(1));
    if (!can_answer || !request_ || request_->user_code.empty()) {
      std::cerr << "warplens: " << cause << '\n';
      return;
    }
    Report report{
        .status = Report::Status::failed, .failure = Failure::worker_ended, .message = cause};
    if (sim::Control* simulator = sim::find_control()) report.findings = simulator->end().findings;
    const auto fatal = std::ranges::find_if(report.findings, &sim::Finding::is_fatal);
    if (fatal != report.findings.end()) {
      report.message = sim::describe(*fatal);
      report.warning = "After the simulator stopped it, " + cause;
    }
    answer(std::move(report));
  }

  void answer(Report report) {
    try {
      try {
        link_.send(std::move(report));
      } catch (const ChannelClosed&) {
        throw;
      } catch (const std::exception& error) {
        // Its images could not be fetched, and nothing has been written yet.
        link_.send(Report{.status = Report::Status::failed, .message = error.what()});
      }
    } catch (const ChannelClosed&) {
      std::_Exit(EXIT_SUCCESS);
    }
  }

  Channel channel_ = take_standard_streams();
  Link link_{channel_, Link::End::worker};
  std::timed_mutex mutex_;
  std::condition_variable_any posted_;
  std::optional<Request> request_;  ///< Until it is answered.
  CancelToken cancel_;
  std::jthread runner_{[this](const std::stop_token& stop) { run_requests(stop); }};
};

}  // namespace

void serve_as_worker() {
  if (isatty(STDIN_FILENO) != 0 || isatty(STDOUT_FILENO) != 0)
    throw UsageError("the worker talks to another Warplens through pipes, and not to a terminal");
  prctl(PR_SET_NAME, "warplens");  // It is started through a link named "exe".
  Server().listen();
}

}  // namespace warplens
