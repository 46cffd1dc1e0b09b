#include "process/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <format>
#include <thread>

#include "core/errors.hpp"

namespace warplens {
namespace {

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> entries = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(changes, [&](const auto& change) { return change.starts_with(name); }))
      entries.emplace_back(text);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command, const StandardStreams& streams) {
  std::vector<std::string> words = command.words;
  std::vector<std::string> environment = environment_with(command.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (streams.input) {
    posix_spawn_file_actions_adddup2(&actions, *streams.input, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
  if (streams.errors != STDERR_FILENO)
    posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (command.leads_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, command.program.c_str(), &actions, &attributes,
                                 pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw Error(std::format("cannot start {}: {}", command.words.at(0), std::strerror(error)));
  return id;
}

}  // namespace

Pipe open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error(std::format("cannot make a pipe: {}", std::strerror(errno)));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe open_pipe_for_pictures() {
  Pipe pipe = open_pipe();
  fcntl(pipe.writing.number(), F_SETPIPE_SZ, 1 << 20);  // A refusal only costs time.
  return pipe;
}

Descriptor create_log(const std::filesystem::path& file) {
  Descriptor log(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (log.number() < 0)
    throw Error(std::format("cannot write {}: {}", file.string(), std::strerror(errno)));
  return log;
}

std::string ExitStatus::describe() const {
  return signal != 0 ? std::format("was ended by signal {} ({})", signal, strsignal(signal))
                     : std::format("exited with status {}", code);
}

ChildProcess::ChildProcess(const Command& command, const StandardStreams& streams)
    : leads_group_(command.leads_group),
      cleanup_([&] { id_ = spawn(command, streams); }, [this] { kill_and_reap(); }) {}

void ChildProcess::reap(int options) {
  const pid_t running = id_;
  int status = 0;
  if (running == 0 || TEMP_FAILURE_RETRY(waitpid(running, &status, options)) == 0) return;
  if (leads_group_) kill(-running, SIGKILL);  // Whatever it has left running.
  status_ = status;
  id_ = 0;
}

void ChildProcess::kill_and_reap() {
  if (const pid_t running = id_; running != 0) kill(leads_group_ ? -running : running, SIGKILL);
  reap(0);
}

bool ChildProcess::wait_for(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds step{2};
  for (reap(WNOHANG); id_ != 0 && time >= step; time -= step) {
    std::this_thread::sleep_for(step);
    reap(WNOHANG);
  }
  return id_ == 0;
}

ExitStatus ChildProcess::wait() {
  reap(0);
  const int status = status_;
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                             : ExitStatus{.code = WEXITSTATUS(status)};
}

ExitStatus ChildProcess::end(std::chrono::milliseconds grace_period) {
  if (!wait_for(grace_period)) kill_and_reap();
  return wait();
}

}  // namespace warplens
