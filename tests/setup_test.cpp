// ./run in a small checkout of its own, with a stand-in for the package manager and for CMake.
#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <format>
#include <thread>

#include "io/files.hpp"
#include "support/checkout.hpp"
#include "support/process.hpp"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Logs its call, and makes an environment whose cmake "builds" a program that echoes.
constexpr std::string_view package_manager = R"sh(#!/bin/bash
echo "${0##*/} $*" >>"$LOG"
prefix=${*: -1}
mkdir -p "$prefix/bin"
[[ -z $INTERRUPT ]] || exit 130
cat >"$prefix/bin/cmake" <<'CMAKE'
#!/bin/bash
mkdir -p build
printf '#!/bin/bash\nprintf "%%s|" "$PWD" "$@"; exit 7\n' >build/warplens
chmod +x build/warplens
CMAKE
chmod +x "$prefix/bin/cmake"
)sh";

/// Answers every request on a loopback port with one file.
class FileServer {
 public:
  explicit FileServer(std::string_view body)
      : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    if (listener_ < 0 || bind(listener_, generic, length) != 0 || listen(listener_, 4) != 0 ||
        getsockname(listener_, generic, &length) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    url_ = std::format("http://127.0.0.1:{}/micromamba", ntohs(address.sin_port));
    thread_ =
        std::thread([this, reply = std::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}",
                                               body.size(), body)] {
          for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
               close(client)) {
            std::array<char, 4096> request{};
            if (recv(client, request.data(), request.size(), 0) > 0)
              send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
          }
        });
  }
  FileServer(const FileServer&) = delete;
  FileServer& operator=(const FileServer&) = delete;
  ~FileServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  int listener_;
  std::string url_;
  std::thread thread_;
};

class RunScript : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(checkout / "scripts");
    for (const char* file : {"run", "scripts/setup.sh", "environment.yml"}) {
      fs::copy(in_checkout(file), checkout / file);
    }
    // A PATH with ordinary tools, and no package manager.
    fs::create_directory(tools);
    for (const char* tool :
         {"bash", "cat", "chmod", "curl", "dirname", "flock", "ln", "mkdir", "mv", "nproc",
          "readlink", "rm", "sed", "sha256sum", "uname", "wget"}) {
      if (const std::string path = find_program(tool); !path.empty())
        fs::create_symlink(path, tools / tool);
    }
    write_file_atomically(folder / "log", "");
    write_file_atomically(folder / "served", package_manager);
    checksum = Process({"sha256sum", folder / "served"}).wait().out.substr(0, 64);
  }

  void install(const char* name) {
    write_file_atomically(tools / name, package_manager);
    fs::permissions(tools / name, fs::perms::owner_all);
  }

  Outcome run(const std::string& variable = "UNUSED=") {
    return Process({"env", "-i", "-C", folder.path(), "PATH=" + tools.string(),
                    "LOG=" + folder / "log", "XDG_CACHE_HOME=" + folder / "cache",
                    "WARPLENS_MICROMAMBA_URL=" + server.url(),
                    "WARPLENS_MICROMAMBA_SHA256=" + checksum, variable, checkout / "run",
                    "two words", "$HOME"})
        .wait();
  }

  [[nodiscard]] std::string log() const { return read_file(folder / "log"); }

  TemporaryFolder folder;
  fs::path checkout = folder / "a checkout";
  fs::path cache = folder / "cache/warplens-build";
  fs::path tools = folder / "tools";
  FileServer server{package_manager};
  std::string checksum;
};

TEST_F(RunScript, FetchesMicromambaAndStartsTheProgramFromAnyFolder) {
  const Outcome outcome = run();
  EXPECT_EQ(outcome.out, folder.path().string() + "|two words|$HOME|");
  EXPECT_EQ(outcome.exit_code, 7);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("fetching"), HasSubstr("making the environment"),
                             HasSubstr("configuring")));
  EXPECT_TRUE(fs::exists(cache / "micromamba"));
}

TEST_F(RunScript, RefusesADownloadWithTheWrongChecksum) {
  checksum = std::string(64, '0');
  const Outcome outcome = run();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("wrong checksum"));
  EXPECT_FALSE(fs::exists(cache / "micromamba"));
  EXPECT_EQ(log(), "");
}

TEST_F(RunScript, UsesWhicheverManagerThereIs) {
  for (const char* manager : {"conda", "mamba", "micromamba"}) {
    install(manager);
    fs::remove_all(cache);
    write_file_atomically(folder / "log", "");
    EXPECT_EQ(run().exit_code, 7);
    EXPECT_THAT(log(), testing::StartsWith(manager));
    EXPECT_FALSE(fs::exists(cache / "micromamba"));
  }
}

TEST_F(RunScript, ResumesAfterAnInterruptionAndThenIsSilent) {
  install("micromamba");
  EXPECT_THAT(run("INTERRUPT=1").err, HasSubstr("run again to resume"));
  EXPECT_EQ(run().exit_code, 7);
  EXPECT_EQ(run().err, "");
  EXPECT_EQ(std::ranges::count(log(), '\n'), 2);

  write_file_atomically(checkout / "environment.yml", "changed");
  EXPECT_THAT(run().err,
              testing::AllOf(HasSubstr("making the environment"), HasSubstr("configuring")));
  EXPECT_EQ(std::ranges::count(log(), '\n'), 3);
}

TEST_F(RunScript, AnotherCheckoutUsesTheSameEnvironment) {
  install("micromamba");
  EXPECT_EQ(run().exit_code, 7);
  fs::remove_all(checkout / ".environment");
  fs::remove_all(checkout / "build");
  fs::rename(checkout, folder / "another");
  checkout = folder / "another";
  EXPECT_EQ(run().exit_code, 7);
  EXPECT_EQ(std::ranges::count(log(), '\n'), 1);
}

}  // namespace
}  // namespace warplens::test
