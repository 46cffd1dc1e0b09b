#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "process/child_process.hpp"

namespace warplens::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

struct Outcome {
  int exit_code = -1;
  std::string out;
  std::string err;
};

/// A child process, started without a shell. It is ended if it is still running at destruction.
class Process {
 public:
  explicit Process(const std::vector<std::string>& words);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return child_.id(); }
  bool has_ended() { return child_.has_ended(); }
  Outcome wait();
  [[nodiscard]] std::string out_so_far() const;

 private:
  TemporaryFolder streams_;
  ChildProcess child_;
};

/// Sets an environment variable, and puts the earlier value back at destruction.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Throws if a minute passes first.
void wait_until(const std::function<bool()>& condition);

/// Not if it has ended and waits to be reaped.
bool is_running(pid_t process);

/// Writes a shell script that can be run.
void write_script(const std::string& file, const std::string& lines);

/// Where a program lies on the PATH; empty if nowhere.
std::string find_program(const std::string& name);

/// The path of build/warplens.
std::string program();
/// The path of tests/programs/student.cu as it was built.
std::string student_program();

}  // namespace warplens::test
