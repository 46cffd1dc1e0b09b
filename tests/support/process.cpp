#include "support/process.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <format>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace warplens::test {

namespace fs = std::filesystem;

Process::Process(const std::vector<std::string>& words)
    : child_({words.at(0), words}, {.output = create_log(streams_ / "out").number(),
                                    .errors = create_log(streams_ / "err").number()}) {}

Process::~Process() {
  if (has_ended()) return;
  kill(id(), SIGTERM);
  child_.wait();
}

Outcome Process::wait() {
  const ExitStatus status = child_.wait();
  return {status.signal != 0 ? 128 + status.signal : status.code, out_so_far(),
          read_file(streams_ / "err")};
}

std::string Process::out_so_far() const { return read_file(streams_ / "out"); }

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (before_) {
    setenv(name_, before_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

void wait_until(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

bool is_running(pid_t process) {
  std::string status;
  std::getline(std::ifstream(std::format("/proc/{}/stat", process)), status);
  return !status.empty() && status.find(") Z") == std::string::npos;
}

void write_script(const std::string& file, const std::string& lines) {
  write_file_atomically(file, "#!/bin/sh\n" + lines + '\n');
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
}

std::string find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return {};
}

std::string program() { return fs::read_symlink("/proc/self/exe").replace_filename("warplens"); }

std::string student_program() { return fs::path(program()).replace_filename("warplens_student"); }

}  // namespace warplens::test
