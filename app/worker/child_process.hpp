#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "worker/channel.hpp"

namespace warplens {

struct Command {
  /// A path, or a name on the PATH. No shell reads it or the words.
  std::string program;
  std::vector<std::string> words;             ///< From its own name on.
  std::vector<std::string> environment = {};  ///< Each NAME=VALUE, in place of this process's.
  bool leads_group = false;  ///< So that it can be ended together with its own children.
};

/// File descriptors.
struct StandardStreams {
  int input = 0;
  int output = 1;
  std::optional<int> errors = {};  ///< By default this process's.
};

/// Starts a process that the caller must wait for. Throws Error if it cannot.
pid_t spawn(const Command& command, const StandardStreams& streams);

/// A process with pipes for its standard input and output. It does not outlive this.
class ChildProcess {
 public:
  /// `errors` is a descriptor for its standard error, in place of this process's.
  explicit ChildProcess(const Command& command, std::optional<int> errors = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): std::format throws only for a bad format string.
  ~ChildProcess() { end(); }

  [[nodiscard]] const Channel& channel() const { return channel_; }
  [[nodiscard]] pid_t id() const { return id_; }
  bool has_ended() { return reap(false); }

  /// Closes its pipes, and kills it if it has not gone after a moment. Returns how it ended, as
  /// "exited with status 1".
  std::string end(std::chrono::milliseconds moment = std::chrono::milliseconds(0));

 private:
  bool reap(bool wait);

  Channel channel_{Descriptor(), Descriptor()};
  pid_t id_ = 0;
  std::string ending_;
};

}  // namespace warplens
