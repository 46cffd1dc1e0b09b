#include "worker/worker.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <utility>

namespace warplens {
namespace {

/// Before it exits, a worker may have a tool around it that writes its results.
constexpr std::chrono::seconds time_to_exit{5};

}  // namespace

Command worker_command() {
  // Through this link it is the same release, even if the file has been replaced since.
  const std::string self = "/proc/self/exe";
  return {self, {std::filesystem::read_symlink(self), "worker"}};
}

Command simulator_command() {
  Command command = worker_command();
  const char* others = std::getenv("LD_PRELOAD");
  command.environment = {
      std::format("LD_PRELOAD={} {}", others == nullptr ? "" : others, sim::library_name)};
  return command;
}

struct Worker::Connection {
  Connection(const Command& command, std::optional<int> errors) : process(command, errors) {}

  ChildProcess process;
  Link link{process.channel(), Link::End::client};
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

// NOLINTNEXTLINE(bugprone-exception-escape): as for ~ChildProcess.
Worker::~Worker() {
  if (connection_) connection_->process.end(time_to_exit);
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
    Report report = converse(request, cancel, deadline);
    if (report.status != Report::Status::cancelled) return report;
  } catch (const Cancelled&) {
    connection_.reset();
  } catch (const ChannelClosed&) {
    mourn();
  } catch (...) {
    connection_.reset();
    throw;
  }
  if (cancel.is_cancelled() || !request.deadline) throw Cancelled();
  throw Overran(std::format("it was stopped at its deadline of {:g} s", request.deadline->count()));
}

bool Worker::is_connected() { return connection_ && !connection_->process.has_ended(); }

void Worker::mourn() {
  const std::string ending = connection_->process.end(std::chrono::milliseconds(500));
  connection_.reset();
  throw WorkerGone("the worker " + ending);
}

Hello Worker::connect(const CancelToken& cancel) {
  try {
    return greet([&] { cancel.throw_if_cancelled(); });
  } catch (const ChannelClosed&) {
    mourn();
  } catch (...) {
    connection_.reset();
    throw;
  }
}

Hello Worker::greet(const Channel::Patience& patience) {
  if (limits_) output_ = Descriptor(memfd_create("output", MFD_CLOEXEC));
  connection_ = std::make_unique<Connection>(
      command_, limits_ ? std::optional(output_.number()) : std::nullopt);
  const Message first = connection_->link.receive(patience);
  const auto* hello = std::get_if<Hello>(&first);
  if (hello == nullptr) throw Error("the worker did not introduce itself");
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

Report Worker::converse(const Request& request, const CancelToken& cancel,
                        Clock::time_point deadline) {
  std::optional<Clock::time_point> last_moment;
  const Channel::Patience patience = [&] {
    if (limits_) enforce(*limits_);
    const Clock::time_point now = Clock::now();
    if (!last_moment && (cancel.is_cancelled() || now >= deadline))
      last_moment = now + time_to_stop;
    if (last_moment && now >= *last_moment) throw Cancelled();
  };
  if (!connection_) greet(patience);
  Link& link = connection_->link;
  link.send(request, patience);

  bool is_told = false;
  for (;;) {
    Message message = link.receive([&] {
      patience();
      if (last_moment && !std::exchange(is_told, true)) link.send(Cancel{}, patience);
    });
    if (auto* report = std::get_if<Report>(&message)) {
      if (report->done() && report->steps.size() != request.steps.size())
        throw Error("the worker's answer is not to what it was asked");
      return std::move(*report);
    }
    const auto* progress = std::get_if<Progress>(&message);
    if (progress == nullptr) throw Error("the worker spoke out of turn");
    cancel.set_progress(progress->share);
  }
}

}  // namespace warplens
