// A remote GPU, through a real ssh and sshd.
#include <format>

#include "programs/toolkit.hpp"
#include "support/command_line.hpp"
#include "support/own_kernels.hpp"
#include "support/plain_files.hpp"
#include "support/ssh_server.hpp"

namespace warplens::test {
namespace {

class Remote : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    if (const std::string why = SshServer::why_not(); !why.empty()) {
      ASSERT_EQ(std::getenv("CI"), nullptr) << why;
      GTEST_SKIP() << why;
    }
    server = std::make_unique<SshServer>();
  }

  [[nodiscard]] Outcome blur_on(const std::string& host,
                                const std::string& kernel = "naive") const {
    return run({"apply", "blur", photo, "-o", result, "--check", "--json", "--kernel", kernel,
                "--device", "ssh:" + host});
  }

  std::unique_ptr<SshServer> server;
};

TEST_F(Remote, AFilterAndAKernelOfOnesOwnRunThere) {
  write_file_atomically(folder / "mine.cu", blur_copy());
  for (const std::string& kernel : {std::string("naive"), folder / "mine.cu"}) {
    const Outcome outcome = blur_on("far", kernel);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const auto answer = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(answer.at("device"), "simulator on far");
    EXPECT_EQ(answer.at("results").at(0).at("correct"), true);
  }
}

TEST_F(Remote, AWholeProgramIsCheckedHereAndRunsThere) {
  const std::string student = student_program();
  // The program must find the stand-in for the far side's GPU too.
  server->run_there(
      std::format("export LD_LIBRARY_PATH='{}'; exec \"$@\"", simulator_folder().string()));
  const Outcome outcome = run({"exec", student, "--device", "ssh:far", "--", "early_read"});
  EXPECT_EQ(outcome.out, "1\n") << outcome.err;
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("the host reads byte 20(.|\n)*running on simulator on far"));
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(run({"exec", student, "--device", "ssh:far", "--", "past_the_end"}).err,
              testing::AllOf(testing::HasSubstr("not run on the GPU"),
                             testing::Not(testing::HasSubstr("running on"))));
}

TEST_F(Remote, APlainFileRunsThere) {
  write_file_atomically(folder / "idea.cu", brighten_file());
  const Outcome outcome = run({"apply", folder / "idea.cu", photo, "-o", result, "--set",
                               "amount=0", "--device", "ssh:far"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(rgba_at(load_image(result), 39, 29), (Rgba{0, 0, 0, 255}));
}

// The far GPU is a simulator, on which a fault harms nothing.
class RemoteFaults : public Remote {
 protected:
  Outcome blur_straying_if(const std::string& condition, Size size = {700, 500}) {
    save_image(photo, random_bits<Format::rgba8>(size, 1));
    write_file_atomically(folder / "mine.cu",
                          blur_storing(std::format("if ({}) {} output.at(x, y) = to_bytes(sum);",
                                                   condition, stray_store)));
    return blur_on("far", folder / "mine.cu");
  }
};

TEST_F(RemoteFaults, OneThatTheSimulatorMeetsNeverReachesTheGpu) {
  expect_one_line(blur_straying_if("x == 3 && y == 2"), 1, "Not run on the GPU");
}

TEST_F(RemoteFaults, CodeForThePicturesOwnSizeIsLetThrough) {
  // Larger than the rehearsal's first trial, and small enough for a slow machine to run it whole.
  const Outcome outcome = blur_straying_if("input.width != 120", {120, 80});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

TEST_F(RemoteFaults, OneThatOnlyTheGpuMeetsIsStillSaid) {
  const Outcome outcome = blur_straying_if("x == 699 && y == 499");
  expect_one_line(outcome, 1, std::format("mine.cu:{}", storing_line));
}

TEST_F(Remote, ALongArrayIsRehearsedToo) {
  write_file_atomically(folder / "mine.cu", editable_copy_of(find_version("scan", "shuffles")));
  const Outcome outcome = run({"bench", "scan", "--size", "300x200", "--samples", "1", "--kernel",
                               folder / "mine.cu", "--device", "ssh:far"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
}

TEST_F(Remote, ACommandInFrontMayPassOnOnlyWholeLines) {
  server->run_there(R"("$@" | sed --unbuffered '')");  // As srun does.
  const Outcome outcome = blur_on("far");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

TEST_F(Remote, GradingNeedsOnlyOneJobAtATime) {
  server->run_there(std::format(R"(exec flock --wait 20 "{}" "$@")", folder / "the one GPU"));
  ASSERT_EQ(run({"homework", "ps1", folder.path()}).exit_code, 0);
  EXPECT_THAT(run({"grade", "ps1", folder / "ps1.cu", "--device", "ssh:far"}).out,
              testing::HasSubstr("ps1.cu: wrong"));
}

TEST_F(Remote, WhatKeepsItFromWorkingIsSaid) {
  expect_one_line(blur_on("stranger"), 1, "Permission denied");
  server->run_there("exec no-such-program");
  expect_one_line(blur_on("far"), 1, "no-such-program");
  server->run_there(R"(echo Welcome to the cluster; exec "$@")");
  expect_one_line(blur_on("far"), 1, "not the protocol");
  server->run_there(R"(shift 2; CUDA_VISIBLE_DEVICES= exec "$@")");
  expect_one_line(blur_on("far"), 1, "cannot use far: it has no GPU to use");
  {
    const Channel file{Descriptor(), create_log(folder / "hello")};
    Link(file, Link::End::worker).send(Hello{"9.9"});
  }
  server->run_there(std::format("cat '{}'; cat >/dev/null", folder / "hello"));
  expect_one_line(blur_on("far"), 1, "is of release 9.9");
}

TEST_F(Remote, AHostIsNeverAnOptionOrACommand) {
  for (const char* host : {"-oProxyCommand=x", "me@-oX", "far;true", "$(true)", "far away", ""})
    expect_one_line(blur_on(host), 2, "is no host");
}

}  // namespace
}  // namespace warplens::test
