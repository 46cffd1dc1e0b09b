// A file with a `main` in the window.
#include "gui/program_application.hpp"
#include "io/image_files.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

/// With a byte order mark and CRLF. The two streams race, at lines 3 and 4.
constexpr std::string_view racing_program =
    "\xef\xbb\xbf#include <cstdio>\r\n"
    "#include <unistd.h>\r\n"
    "__global__ void fill(int* values) { values[8 * threadIdx.x] = 1; }\r\n"
    "__global__ void read(int* values, int* out) { out[threadIdx.x] = values[0]; }\r\n"
    "int main(int count, char** words) {\r\n"
    "  int *values, *out, typed = 0;\r\n"
    "  cudaStream_t streams[2];\r\n"
    "  for (auto& each : streams) cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking);\r\n"
    "  cudaMalloc(&values, 4096), cudaMalloc(&out, 4096);\r\n"
    "  fill<<<1, 32, 0, streams[0]>>>(values);\r\n"
    "  read<<<1, 64, 0, streams[1]>>>(values, out);\r\n"
    "  cudaDeviceSynchronize();\r\n"
    "  if (count == 1 || scanf(\"%d\", &typed) != 1) return puts(\"done\") < 0;\r\n"
    "  printf(\"%d %s %d\\n\", getpid(), words[1], typed);\r\n"
    "  for (;;) sleep(1);\r\n"
    "}\r\n";

class WindowProgram : public WindowTest {
 protected:
  WindowProgram() {
    screen = "1280x720";
    unsetenv("WARPLENS_NVCC");  // The tests' cached compiler is made for kernels' files.
    write_file_atomically(path, racing_program);
  }

  void update_window() override {
    if (window) {
      window->update();
    } else {
      WindowTest::update_window();
    }
  }

  [[nodiscard]] const gui::ProgramSession& session() const { return window->session(); }
  [[nodiscard]] const std::string& printed() const { return session().simulation().output().all(); }

  void await_rest() {
    until("the run to end", [&] {
      return !session().file.is_building() && !session().is_running() && window->is_idle();
    });
  }

  /// Returns its process.
  pid_t await_endless_run(int after_run) {
    until("the program's line",
          [&] { return session().run_number() > after_run && printed().ends_with('\n'); });
    EXPECT_THAT(printed(), testing::EndsWith(" a##b c 42\n"));
    return std::stoi(printed());
  }

  const ScopedVariable cache{"XDG_CACHE_HOME", folder / "cache"};
  std::string path = folder / "my program.cu";
  std::unique_ptr<gui::ProgramApplication> window;
};

TEST_F(WindowProgram, IsRunLookedIntoStoppedAndReplaced) {
  window = std::make_unique<gui::ProgramApplication>(
      gui::ProgramStart{.file = path, .window_size = Size{1280, 720}});
  move_to({100, 10});
  await_rest();
  EXPECT_EQ(printed(), "done\n");
  EXPECT_TRUE(sees("marked line/3") && sees("marked line/4"));
  click("other line/3");
  EXPECT_TRUE(sees("framed line/3"));

  // The two launches can run at the same time, so one lies under the other.
  EXPECT_EQ(place_of("timeline/launch/0").min.x, place_of("timeline/launch/1").min.x);
  EXPECT_LT(place_of("timeline/launch/0").max.y, place_of("timeline/launch/1").min.y);
  click("launch/source");
  EXPECT_TRUE(sees("margin/sectors"));
  click("launch/warps");
  place_of("access/0");
  EXPECT_FALSE(sees("access/1"));
  click("timeline/launch/1");
  EXPECT_TRUE(sees("framed line/11"));
  place_of("access/1");
  click("launch/occupancy");
  EXPECT_TRUE(sees("launch table"));

  click("streams/input");
  click("program/input");
  xdotool({"type", "42"});
  click("program/arguments");
  enter("'a##b c'");
  const pid_t stopped = await_endless_run(1);
  click("program/stop");
  await_rest();
  EXPECT_FALSE(is_running(stopped));
  EXPECT_EQ(session().timeline().items.size(), 2);

  click("program/run");
  const pid_t replaced = await_endless_run(2);
  write_file_atomically(path, "int main() {\n  return missing;\n}\n");
  until("the compiler's error", [&] { return sees("marked line/2"); });
  await_rest();
  EXPECT_FALSE(is_running(replaced));
  EXPECT_TRUE(sees("diagnostic/2") && sees("no launches"));

  write_file_atomically(path, racing_program);
  const pid_t closed = await_endless_run(4);
  window.reset();
  EXPECT_FALSE(is_running(closed));

  // The command opens this window too. Only a whole program's build makes the cache folder.
  std::filesystem::rename(folder / "cache", folder / "used cache");
  const ScopedVariable no_compiler{"WARPLENS_NVCC", "false"};
  const Outcome outcome = Process({program(), path, "--device", "sim", "--window", "800x450",
                                   "--screenshot", folder / "shot.png"})
                              .wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_TRUE(std::filesystem::exists(folder / "cache/warplens"));
  EXPECT_EQ(load_image(folder / "shot.png").size(), Size(800, 450));
}

TEST_F(WindowProgram, DroppedOnAFilterItSaysHowToRunIt) {
  const ScopedVariable no_compiler{"WARPLENS_NVCC", "false"};
  start();
  drop({path});
  EXPECT_THAT(notice().message(), testing::HasSubstr("warplens " + path));
}

}  // namespace
}  // namespace warplens::test
