#include "worker/worker.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <utility>

#include "cards/chosen_card.hpp"

namespace warplens {
namespace {

/// Before it exits, a worker may have a tool around it that writes its results.
constexpr std::chrono::seconds time_to_exit{5};

/// What usually lies behind such an end, when the worker was running a user's code.
std::string_view likely_cause(const ExitStatus& status) {
  switch (status.signal) {
    case 0: return "host code in the file called exit()";
    case SIGSEGV:
    case SIGBUS:
      return "host code in the file used memory that is not its own. Only a kernel or cudaMemcpy "
             "can use a device pointer";
    case SIGFPE: return "host code in the file divided an integer by zero";
    case SIGABRT:  // The worker itself reports an assert, an abort() or an exception.
      return "host code in the file damaged the heap or the stack, or failed a library's own check";
    case SIGILL:
      return "host code in the file reached the end of a function that must return a value";
    case SIGKILL: return "another program killed it, as the system does when memory runs out";
    default: return "another program sent that signal";
  }
}

}  // namespace

Command worker_command() {
  // Through this link it is the same release, even if the file has been replaced since.
  const std::string self = "/proc/self/exe";
  return {self, {std::filesystem::read_symlink(self), "worker"}};
}

Command simulator_command(const std::string& card) {
  Command command = worker_command();
  const char* others = std::getenv("LD_PRELOAD");
  command.environment = {
      std::format("LD_PRELOAD={} {}", others == nullptr ? "" : others, sim::library_name)};
  if (!card.empty())
    command.environment.push_back(std::format("{}={}", cards::card_variable, card));
  return command;
}

struct Worker::Connection {
  Connection(const Command& command, int errors, Pipe input = open_pipe_for_pictures(),
             Pipe output = open_pipe_for_pictures())
      : process(command, {input.reading.number(), output.writing.number(), errors}) {
    // Or a worker that has stopped reading would hold a write past any deadline.
    fcntl(input.writing.number(), F_SETFL, O_NONBLOCK);
    channel = Channel(std::move(output.reading), std::move(input.writing));
  }

  /// A worker exits when its input ends.
  ExitStatus end(std::chrono::milliseconds grace_period) {
    channel = Channel(Descriptor(), Descriptor());
    return process.end(grace_period);
  }

  ChildProcess process;
  Channel channel{Descriptor(), Descriptor()};
  Link link{channel, Link::End::client};
};

Worker::Worker(Command command, bool must_simulate, std::optional<Limits> limits)
    : command_(std::move(command)), must_simulate_(must_simulate), limits_(limits) {}

std::string Worker::end_of_output() const {
  constexpr off_t most_bytes = 300;
  struct stat file{};
  if (fstat(output_.number(), &file) != 0) return "";
  std::string text(std::min(file.st_size, most_bytes), ' ');
  const ssize_t got =
      pread(output_.number(), text.data(), text.size(), file.st_size - std::ssize(text));
  text.resize(std::max<ssize_t>(got, 0));
  return text.substr(0, text.find_last_not_of(" \r\n") + 1);
}

void Worker::enforce(const Limits& limits) const {
  struct stat file{};
  if (fstat(output_.number(), &file) == 0 && std::cmp_greater(file.st_size, limits.output_bytes))
    throw Error(std::format("it printed more than {} MB", limits.output_bytes >> 20U));
  size_t all_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(std::format("/proc/{}/statm", process_id())) >> all_pages >> resident_pages;
  if (resident_pages * static_cast<size_t>(getpagesize()) > limits.memory_bytes)
    throw Error(std::format("it took more than {} MB of memory", limits.memory_bytes >> 20U));
}

Worker::~Worker() {
  if (connection_) connection_->end(time_to_exit);
}

void Worker::stop() { connection_.reset(); }

pid_t Worker::process_id() const { return connection_ ? connection_->process.id() : 0; }

Report Worker::run_or_throw(const Request& request, const CancelToken& cancel) {
  cancel.throw_if_cancelled();
  if (!is_connected()) connection_.reset();
  const Clock::time_point deadline =
      request.deadline ? Clock::now() + duration_cast<Clock::duration>(*request.deadline)
                       : Clock::time_point::max();
  try {
    Report report = exchange(request, cancel, deadline);
    if (report.lost_its_worker()) connection_.reset();  // Those were its last words.
    if (report.status != Report::Status::cancelled) return report;
  } catch (const Cancelled&) {
    connection_.reset();
  } catch (const ChannelClosed&) {
    report_exit(!request.user_code.empty());
  } catch (...) {
    connection_.reset();
    throw;
  }
  if (cancel.is_cancelled() || !request.deadline) throw Cancelled();
  throw RunFailure(Failure::timeout, std::format("it was stopped at its deadline of {:g} s",
                                                 request.deadline->count()));
}

bool Worker::is_connected() { return connection_ && !connection_->process.has_ended(); }

void Worker::report_exit(bool ran_user_code) {
  const ExitStatus status = connection_->end(std::chrono::milliseconds(500));
  // ssh exits with 255 when it loses its link, which says nothing about the file.
  const bool has_cause = ran_user_code && status.code != 255;
  connection_.reset();
  throw RunFailure(
      status.signal == SIGSEGV ? Failure::segmentation_fault : Failure::worker_ended,
      std::format("the worker {}{}{}", status.describe(), has_cause ? ", probably because " : "",
                  has_cause ? likely_cause(status) : ""));
}

Hello Worker::connect(const CancelToken& cancel) {
  try {
    return start([&] { cancel.throw_if_cancelled(); });
  } catch (const ChannelClosed&) {
    report_exit(false);
  } catch (...) {
    connection_.reset();
    throw;
  }
}

Hello Worker::start(const Channel::OnWait& on_wait) {
  if (limits_) output_ = Descriptor(memfd_create("output", MFD_CLOEXEC));
  connection_ = std::make_unique<Connection>(command_, limits_ ? output_.number() : STDERR_FILENO);
  const Message first = connection_->link.receive(on_wait);
  const auto* hello = std::get_if<Hello>(&first);
  if (hello == nullptr) throw Error("the worker did not begin with its Hello message");
  if (hello->release != WARPLENS_VERSION) {
    throw Error(
        std::format("the worker is of release {} and this program of {}; use one release for both",
                    hello->release, WARPLENS_VERSION));
  }
  if (must_simulate_ && !hello->is_simulator)
    throw Error(std::format("the simulator, {}, is not where it was built or installed",
                            sim::library_name));
  return *hello;
}

Report Worker::exchange(const Request& request, const CancelToken& cancel,
                        Clock::time_point deadline) {
  std::optional<Clock::time_point> last_moment;
  const Channel::OnWait on_wait = [&] {
    if (limits_) enforce(*limits_);
    const Clock::time_point now = Clock::now();
    if (!last_moment && (cancel.is_cancelled() || now >= deadline))
      last_moment = now + time_to_stop;
    if (last_moment && now >= *last_moment) throw Cancelled();
  };
  if (!connection_) start(on_wait);
  Link& link = connection_->link;
  link.send(request, on_wait);

  bool is_told = false;
  for (;;) {
    Message message = link.receive([&] {
      on_wait();
      if (last_moment && !std::exchange(is_told, true)) link.send(Cancel{}, on_wait);
    });
    if (auto* report = std::get_if<Report>(&message)) {
      if (report->done() && report->steps.size() != request.steps.size())
        throw Error("the worker's answer is not to what it was asked");
      return std::move(*report);
    }
    const auto* progress = std::get_if<Progress>(&message);
    if (progress == nullptr) throw Error("the worker sent an unexpected message");
    cancel.set_progress(progress->share);
  }
}

}  // namespace warplens
