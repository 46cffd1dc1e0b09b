#include "support/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "io/files.hpp"
#include "worker/child_process.hpp"

namespace warplens::test {

namespace fs = std::filesystem;

Process::Process(const std::vector<std::string>& words) {
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor out(open((streams_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const Descriptor err(open((streams_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  id_ = spawn({words.at(0), words}, {nothing.number(), out.number(), err.number()});
}

Process::~Process() {
  if (has_ended()) return;
  kill(id_, SIGTERM);
  reap(0);
}

bool Process::reap(int options) {
  int status = 0;
  if (id_ != 0 && waitpid(id_, &status, options) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    id_ = 0;
  }
  return id_ == 0;
}

bool Process::has_ended() { return reap(WNOHANG); }

Outcome Process::wait() {
  reap(0);
  return {exit_code_, out_so_far(), read_file(streams_ / "err")};
}

std::string Process::out_so_far() const { return read_file(streams_ / "out"); }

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

}  // namespace warplens::test
