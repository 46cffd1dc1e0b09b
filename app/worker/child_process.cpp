#include "worker/child_process.hpp"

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

namespace warplens {
namespace {

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

// No other child may inherit an end, or this one would not see its parent go.
Pipe open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error(std::format("cannot make a pipe: {}", std::strerror(errno)));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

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

}  // namespace

pid_t spawn(const Command& command, const StandardStreams& streams) {
  std::vector<std::string> words = command.words;
  std::vector<std::string> environment = environment_with(command.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
  if (streams.errors) posix_spawn_file_actions_adddup2(&actions, *streams.errors, STDERR_FILENO);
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

ChildProcess::ChildProcess(const Command& command, std::optional<int> errors) {
  Pipe input = open_pipe();
  Pipe output = open_pipe();
  // Or a child that has stopped reading would hold a write past any deadline.
  fcntl(input.writing.number(), F_SETFL, O_NONBLOCK);
  id_ = spawn(command, {input.reading.number(), output.writing.number(), errors});
  channel_ = Channel(std::move(output.reading), std::move(input.writing));
}

bool ChildProcess::reap(bool wait) {
  if (!ending_.empty()) return true;
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(id_, &status, wait ? 0 : WNOHANG)) == 0) return false;
  ending_ = WIFSIGNALED(status) ? std::format("was ended by signal {} ({})", WTERMSIG(status),
                                              strsignal(WTERMSIG(status)))
                                : std::format("exited with status {}", WEXITSTATUS(status));
  return true;
}

std::string ChildProcess::end(std::chrono::milliseconds moment) {
  channel_ = Channel(Descriptor(), Descriptor());
  for (constexpr std::chrono::milliseconds step{2}; moment >= step && !reap(false); moment -= step)
    std::this_thread::sleep_for(step);
  if (!reap(false)) kill(id_, SIGKILL);
  reap(true);
  return ending_;
}

}  // namespace warplens
