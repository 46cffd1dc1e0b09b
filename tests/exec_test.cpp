// `warplens exec` on a program that is built already: what it finds, and how it runs.
#include <format>
#include <fstream>

#include "programs/rehearsal.hpp"
#include "support/checkout.hpp"
#include "support/command_line.hpp"

namespace warplens::test {
namespace {

int student_line_marked(const std::string& name) {
  std::ifstream source(in_checkout("tests/programs/student.cu"));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.find(' ' + name, line.find(";  //")) != std::string::npos) return number;
  }
  return 0;
}

class Exec : public CommandLine {
 protected:
  Outcome exec(const Words& arguments, const Words& options = {}) {
    Words words{"exec", student_program(), "--device", "sim", "--report", folder / "report.json"};
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("--");
    words.insert(words.end(), arguments.begin(), arguments.end());
    Outcome outcome = run(words);
    report = nlohmann::json::parse(read_file(folder / "report.json"));
    EXPECT_EQ(report.at("exit_code"), outcome.exit_code);
    return outcome;
  }

  nlohmann::json report;
};

struct StudentMistake {
  const char* name;
  const char* kind;
  const char* words;
  int exit_code = 1;
};

class ExecFinds : public Exec, public testing::WithParamInterface<StudentMistake> {};

TEST_P(ExecFinds, TheMistakeAtItsLineAndNothingOnceItIsMended) {
  const auto [name, kind, words, exit_code] = GetParam();
  const Outcome faulty = exec({name});
  EXPECT_EQ(faulty.exit_code, exit_code);
  ASSERT_FALSE(report.at("findings").empty()) << faulty.err;
  const nlohmann::json finding = report.at("findings").at(0);
  EXPECT_EQ(finding.at("kind"), kind);
  EXPECT_EQ(finding.at("line"), student_line_marked(name));
  EXPECT_EQ(finding.value("other_line", 0) > 0, finding.at("kind") == "race");
  EXPECT_THAT(faulty.err, testing::ContainsRegex(std::format("student.cu:{}: error: .*{}",
                                                             student_line_marked(name), words)));

  const Outcome mended = exec({name, "mended"});
  EXPECT_EQ(mended.exit_code, 0) << mended.err;
}

INSTANTIATE_TEST_SUITE_P(
    Students, ExecFinds,
    testing::Values(
        StudentMistake{"no_event", "race",
                       "twice .launched on line .* in stream 2.* which fill .launched .* stream 1"},
        StudentMistake{"default_stream", "race",
                       "which cudaMemset .called on line .* in the default stream"},
        StudentMistake{"no_edge", "race", "make the one node depend"},
        StudentMistake{"early_read", "race", "the host reads byte 20 .* cudaMemcpyAsync"},
        StudentMistake{"early_write", "race", "the host writes byte 0 .* cudaMemcpyAsync .* reads"},
        StudentMistake{"managed_without_waiting", "race", "the host reads byte 8188 .* which fill"},
        StudentMistake{"unchecked_launch", "refused", "2048 threads per block.*cudaGetLastError"},
        StudentMistake{"count_to_device", "copy-size",
                       "copies 2048 bytes, which is the number of 4-byte"},
        StudentMistake{"count_to_host", "copy-size", "never copied back"},
        StudentMistake{"destroyed_stream", "refused", "has been destroyed"},
        StudentMistake{"swapped_ends", "refused", "its source is not device memory"},
        StudentMistake{"device_pointer_on_host", "crash", "a pointer to device memory",
                       128 + SIGSEGV}),
    [](const auto& instance) { return instance.param.name; });

TEST_F(Exec, EachOfManyLaunchesThatDifferInAParameterHasItsOwnTime) {
  exec({"every_stride"});
  const nlohmann::json& launches = report.at("launches");
  for (const size_t stride : {2, 4, 8})
    EXPECT_GT(launches.at(2 * stride - 1).at("predicted_us"),
              launches.at(stride - 1).at("predicted_us"));
  EXPECT_THAT(
      launches.at(15).at("reason").get<std::string>(),
      testing::StartsWith("Limited by DRAM: it moves 24.0 times the bytes that it needs, at line"));
}

TEST_F(Exec, EventsTellPredictedTimesAndTheHostsOwnWork) {
  const Outcome outcome = exec({"timed_by_events"});
  double of_kernel = 0;
  double of_host = 0;
  std::istringstream(outcome.out) >> of_kernel >> of_host;
  const nlohmann::json& launch = report.at("launches").at(0);
  EXPECT_NEAR(1000 * of_kernel, launch.at("predicted_us").get<double>(), 0.01);
  EXPECT_EQ(report.at("predicted_us"), launch.at("predicted_us"));
  EXPECT_EQ(report.at("card"), "H100");
  EXPECT_EQ(launch.at("predicted_dram_bytes"), 8 << 20);
  EXPECT_GT(of_host, 15);
  EXPECT_THAT(outcome.err, testing::HasSubstr("CUDA events measured predicted time"));

  const double of_every_block = report.at("predicted_us");
  EXPECT_THAT(exec({"timed_by_events"}, {"--sample"}).err,
              testing::HasSubstr("results may be wrong"));
  EXPECT_EQ(report.at("predicted_us"), of_every_block);
  exec({"timed_by_events"}, {"--warm-cache"});
  EXPECT_EQ(report.at("predicted_dram_bytes"), 0);
}

TEST_F(Exec, TheReportHasEachLaunchAndCopyInItsStream) {
  EXPECT_EQ(exec({"early_read", "mended"}).out, "1\n");
  EXPECT_EQ(report.at("format"), 1);
  const nlohmann::json launch = report.at("launches").at(0);
  EXPECT_EQ(launch.at("kernel"), "fill");
  EXPECT_EQ(launch.at("store_sectors"), 2048 * 4 / 32);
  EXPECT_THAT(launch.at("lines").at(0).at("source").get<std::string>(),
              testing::HasSubstr("void fill("));
  const nlohmann::json copy = report.at("copies").at(0);
  EXPECT_EQ(copy.at("direction"), "device-to-host");
  EXPECT_EQ(copy.at("bytes"), 2048 * 4);
  EXPECT_EQ(copy.at("stream"), 1);
  EXPECT_EQ(copy.at("call_line"), launch.at("call_line").get<int>() + 1);
  EXPECT_EQ(copy.at("step"), 2);
}

TEST_F(Exec, StreamsThatShareAnArrayButNoByteRunSideBySide) {
  EXPECT_EQ(exec({"interleaved"}).exit_code, 0);
  EXPECT_EQ(report.at("launches").at(0).at("step"), report.at("launches").at(1).at("step"));
}

TEST_F(Exec, WhatOnlyLooksLikeAMistakeIsNoFinding) {
  for (const char* name : {"first_quarter", "waited_long_ago", "shortest_paths"}) {
    const Outcome outcome = exec({name});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  }
}

TEST_F(Exec, MoreMemoryThanTheHostHasIsTheUsualError) {
  const Outcome outcome = exec({"too_much_memory"});
  EXPECT_EQ(outcome.out, "cudaErrorMemoryAllocation\n");
  EXPECT_THAT(outcome.err, testing::HasSubstr("note: an allocation of 1099511 MB was refused"));
}

TEST_F(Exec, TheProgramKeepsItsInputAndItsExitCode) {
  const Outcome outcome =
      Process({"sh", "-c", R"(echo 12 | "$0" exec "$1" --device sim -- echo_then_fail)", program(),
               student_program()})
          .wait();
  EXPECT_EQ(outcome.out, "12\n");
  EXPECT_EQ(outcome.exit_code, 3);
}

TEST_F(Exec, AnEndlessProgramIsStoppedWithItsChildren) {
  const Outcome outcome = exec({"endless"}, {"--deadline", "1"});
  EXPECT_EQ(outcome.exit_code, 124);
  EXPECT_EQ(report.at("findings").at(0).at("line"), student_line_marked("endless"));
  wait_until([&] { return !is_running(std::stoi(outcome.out)); });
}

TEST_F(Exec, ARehearsalReadsAPipeWithoutEmptyingIt) {
  Pipe input = open_pipe();
  ASSERT_EQ(write(input.writing.number(), "12", 2), 2);
  input.writing = Descriptor();
  const ProgramRehearsal rehearsal = rehearse_program(
      {student_program(), 75, {"echo_then_fail"}, {input.reading.number()}}, {}, {});
  EXPECT_EQ(rehearsal.report.exit_code(), 3);
  std::string left(4, ' ');
  EXPECT_EQ(read(input.reading.number(), left.data(), left.size()), 2);
}

TEST_F(Exec, WhatIsNoProgramIsRefused) {
  expect_one_line(run({"exec", photo}), 2, "is neither a .cu, .cpp or .c file nor a program");
  expect_one_line(run({"exec", folder / "gone.cu"}), 1, "gone.cu");
  expect_one_line(run({"exec", folder / "a.cu", "--report", folder / "a.cu"}), 2,
                  "give the report another");
  expect_one_line(run({"exec", folder / "a.cu", "100"}), 2, "arguments go after --");
}

}  // namespace
}  // namespace warplens::test
