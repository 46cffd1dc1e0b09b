// Every other program is started through this. Libraries such as reproc cannot end a process
// together with its own children, which nvcc needs.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "process/cleanup.hpp"
#include "process/descriptor.hpp"

namespace warplens {

struct Command {
  /// A path, or a name on the PATH. No shell reads it or the words.
  std::string program;
  std::vector<std::string> words;             ///< From its own name on.
  std::vector<std::string> environment = {};  ///< Each NAME=VALUE, in place of this process's.
  bool leads_group = false;  ///< So that it is killed together with its own children.
};

/// File descriptors.
struct StandardStreams {
  std::optional<int> input = {};  ///< By default there is nothing to read.
  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
};

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

/// No child inherits these, except as a standard stream. Both throw Error.
Pipe open_pipe();
/// It holds a megabyte, where an ordinary pipe holds 64 KB.
Pipe open_pipe_for_pictures();
Descriptor create_log(const std::filesystem::path& file);

struct ExitStatus {
  int code = 0;
  int signal = 0;  ///< Zero unless a signal ended the process.

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
  /// Such as "exited with status 1".
  [[nodiscard]] std::string describe() const;
};

/// The process is killed when this object ends.
class ChildProcess {
 public:
  /// Throws Error if it cannot start.
  ChildProcess(const Command& command, const StandardStreams& streams);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { kill_and_reap(); }

  /// Zero once it is known to have ended.
  [[nodiscard]] pid_t id() const { return id_; }

  bool has_ended() { return wait_for({}); }
  /// Returns whether it has ended within this time.
  bool wait_for(std::chrono::milliseconds time);
  ExitStatus wait();
  /// Kills it if it has not ended within the grace period.
  ExitStatus end(std::chrono::milliseconds grace_period = {});

 private:
  void reap(int options);
  void kill_and_reap();

  bool leads_group_;
  std::atomic<pid_t> id_ = 0;
  std::atomic<int> status_ = 0;
  ScopedCleanup cleanup_;
};

}  // namespace warplens
