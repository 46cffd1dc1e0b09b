// The engine in another process: what crosses the pipe, and what happens when either end fails.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <format>
#include <fstream>
#include <thread>

#include "support/images.hpp"
#include "support/process.hpp"

namespace warplens::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Request quick_request() {
  return {.input = random_bits<Format::rgba8>({67, 41}, 3),
          .device = Device::simulator(),
          .steps = {{"grey", "naive"}},
          .checks = {.reference = true}};
}

/// Many minutes of the simulator.
Request long_request() {
  return {.input = Size{2000, 1500},
          .device = Device::simulator(),
          .steps = {{"blur", "naive", {{"radius", 64}}}}};
}

class SimulatorWorker : public testing::Test {
 protected:
  void SetUp() override {
    expect_to_work();
    first_worker = dispatcher.simulator().process_id();
  }

  void expect_to_work() {
    const Report report = dispatcher.run_and_check(quick_request());
    ASSERT_TRUE(report.done()) << report.message;
    EXPECT_EQ(report.steps[0].verdict.state, Verdict::State::matches);
    EXPECT_EQ(report.steps[0].device, Device::simulator());
  }

  /// Does something once a long run is under way.
  Report interrupt(const std::function<void()>& action) {
    const std::jthread other([&] {
      wait_until([&] { return token.progress() > 0; });
      action();
    });
    return dispatcher.run(long_request(), token);
  }

  Dispatcher dispatcher;
  CancelToken token;
  pid_t first_worker = 0;
};

TEST_F(SimulatorWorker, ACancelEndsTheRunAndKeepsTheWorker) {
  EXPECT_EQ(interrupt([&] { token.cancel(); }).status, Report::Status::cancelled);
  EXPECT_LT(token.progress(), 1);
  expect_to_work();
  EXPECT_EQ(dispatcher.simulator().process_id(), first_worker);
}

TEST_F(SimulatorWorker, ToSpareMemoryItSendsBackOnlyTheLastPicture) {
  Request request = quick_request();
  request.steps = {{"transpose", "naive"}, {"grey", "naive"}};
  request.checks = {};
  const Report whole = dispatcher.run(request);
  request.results.spare_memory = true;
  const Report spared = dispatcher.run(request);
  ASSERT_TRUE(whole.done() && spared.done());
  EXPECT_TRUE(are_identical(spared.steps[1].picture, whole.steps[1].picture));
  EXPECT_TRUE(spared.steps[0].picture.empty() && spared.steps[1].source.empty());
}

TEST_F(SimulatorWorker, ItsDeathCostsOneRun) {
  const Report report = interrupt([&] { kill(first_worker, SIGKILL); });
  EXPECT_EQ(report.status, Report::Status::failed);
  EXPECT_EQ(report.failure, Failure::worker_ended);
  EXPECT_THAT(report.message, HasSubstr("the worker was ended by signal 9"));
  expect_to_work();
}

TEST_F(SimulatorWorker, ItsDeathBetweenRunsCostsNone) {
  kill(first_worker, SIGKILL);
  wait_until([&] { return !is_running(first_worker); });
  std::this_thread::sleep_for(100ms);  // For its last thread.
  expect_to_work();
}

TEST_F(SimulatorWorker, ARunFailsAtItsDeadline) {
  Request request = long_request();
  request.deadline = 0.2s;
  const Report report = dispatcher.run(request);
  EXPECT_EQ(report.status, Report::Status::failed);
  EXPECT_EQ(report.failure, Failure::timeout);
  EXPECT_THAT(report.message, HasSubstr("deadline of 0.2 s"));
  expect_to_work();
}

TEST_F(SimulatorWorker, OneThatHangsIsKilledEvenWhileAnImageIsOnItsWay) {
  kill(first_worker, SIGSTOP);
  Request request = quick_request();
  request.input = random_bits<Format::rgba8>({1000, 1000}, 1);
  request.deadline = 0.1s;
  EXPECT_THAT(dispatcher.run(request).message, HasSubstr("deadline"));
  EXPECT_FALSE(is_running(first_worker));
  expect_to_work();
}

TEST_F(SimulatorWorker, AFindingCrossesWithItsPlace) {
  Request request = quick_request();
  request.steps = {{"transpose", "one-thread"}};
  request.simulation.options.instruction_budget = 5000;
  const Report report = dispatcher.run(request);
  EXPECT_EQ(report.status, Report::Status::failed);
  EXPECT_THAT(report.message,
              testing::ContainsRegex("transpose/1_one_thread.cu:[0-9]+: .*budget.*thread \\(0, 0"));
  EXPECT_EQ(report.findings.at(0).kind, sim::Finding::Kind::budget);
  expect_to_work();
}

TEST_F(SimulatorWorker, ALargeImageIsReducedWithTheArgumentsThatAreLengthsInIt) {
  Request request = quick_request();
  request.steps = {{"clone", "naive", {{"offset", Point{3000, 1000}}, {"iterations", 2}}}};
  request.simulation.time_budget = 100s;
  EXPECT_EQ(dispatcher.run(request).steps.at(0).size, (Size{67, 41}));

  request.input = random_bits<Format::rgba8>({6000, 2000}, 1);
  request.simulation.time_budget = 1e-6s;
  const StepReport report = dispatcher.run_and_check(request).steps.at(0);
  EXPECT_EQ(report.size, (Size{111, 37}));
  EXPECT_EQ(report.simulated.value_or(Simulated{}).downscaled_from, (Size{6000, 2000}));
  EXPECT_EQ(report.step.arguments.at("offset"), Value(Point{55, 18}));
  EXPECT_EQ(report.step.arguments.at("iterations"), Value(2));
  EXPECT_TRUE(report.verdict.correct());
}

TEST(Worker, GivesWhatTheEngineGives) {
  Worker worker({program(), {"warplens", "worker"}});
  const Image patch = rgba_image({9, 9}, {{1, 2, 3, 255}, {9, 9, 9, 0}});
  const Request request{.input = random_bits<Format::rgba8>({67, 41}, 3),
                        .device = any_device(),
                        .steps = {{"clone", "best", {{"source", patch}, {"offset", Point{4, 5}}}},
                                  {"blur", "best", {{"sigma", 0.7}}},
                                  {"histogram"}},
                        .checks = {.reference = true},
                        .results = {.illustrate = true}};
  const Report there = worker.run_and_check(request);
  const Report here = Engine().run(request);
  ASSERT_EQ(there.steps.size(), 3U) << there.message;
  for (size_t i = 0; i < there.steps.size(); ++i) {
    EXPECT_EQ(there.steps[i].step, here.steps[i].step);
    EXPECT_EQ(there.steps[i].stages.size(), here.steps[i].stages.size());
    EXPECT_EQ(values_of<unsigned>(there.steps[i].outputs[0]),
              values_of<unsigned>(here.steps[i].outputs[0]));
    EXPECT_TRUE(there.steps[i].verdict.correct());
  }
  EXPECT_EQ(there.steps[2].illustration.plot.values, here.steps[2].illustration.plot.values);
}

TEST(Worker, SparesMemoryWhenItIsAskedTo) {
  Worker worker({program(), {"warplens", "worker"}});
  Request request{.input = Size{8, 8}, .device = Device::cpu(), .steps = {{"grey"}}};
  EXPECT_FALSE(worker.run(request).steps.at(0).input.empty());
  request.results.spare_memory = true;
  EXPECT_TRUE(worker.run(request).steps.at(0).input.empty());
}

TEST(Worker, LeavesNoOrphanWhenItsClientIsKilledInARun) {
  const Process client({program(), "xray", "blur", "--kernel", "naive", "--set", "radius=64"});
  const auto count_of = [](const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  pid_t worker = 0;
  wait_until([&] {
    std::ifstream(std::format("/proc/{0}/task/{0}/children", client.id())) >> worker;
    return worker != 0 && count_of(std::format("/proc/{}/task", worker)) > 1;
  });
  std::this_thread::sleep_for(500ms);
  ASSERT_TRUE(is_running(worker));
  kill(client.id(), SIGKILL);
  EXPECT_NO_THROW(wait_until([&] { return !is_running(worker); }));
}

TEST(Worker, SaysWhyAProgramIsNoWorker) {
  const auto message_from = [](const Command& command, bool must_simulate = false) {
    return Worker(command, must_simulate).run(quick_request()).message;
  };
  EXPECT_THAT(message_from({"/no/such/program", {"it"}}), HasSubstr("cannot start it: No such"));
  EXPECT_THAT(message_from({"false", {"false"}}), HasSubstr("exited with status 1"));
  EXPECT_THAT(message_from({"echo", {"echo", "Welcome to this cluster"}}),
              HasSubstr("not the protocol"));
  EXPECT_THAT(message_from({"printf", {"printf", R"(warplens\143\0\0\0\0\0\0\0)"}}),
              HasSubstr(std::format("speaks protocol 99 and this one {}", protocol_version)));
  EXPECT_THAT(
      message_from({"printf",
                    {"printf", std::format(R"(warplens\{:o}\0\0\0\2\0\0\0ab)", protocol_version)}}),
      HasSubstr("damaged"));
  EXPECT_THAT(message_from(worker_command(), true), HasSubstr("is not where it was built"));
}

TEST(Link, AnImageCrossesOnce) {
  const TemporaryFolder folder;
  const std::string file = folder / "pipe";
  Descriptor writing(open(file.c_str(), O_WRONLY | O_CREAT, 0600));
  const Channel channel(Descriptor(open(file.c_str(), O_RDONLY)), std::move(writing));
  Link client(channel, Link::End::client);
  Link worker(channel, Link::End::worker);
  const auto cross = [&](const Request& request) {
    client.send(request);
    return std::get<Image>(std::get<Request>(worker.receive()).input);
  };

  const Request request = quick_request();
  const auto& sent = std::get<Image>(request.input);
  const Image received = cross(request);
  EXPECT_EQ(values_of<unsigned>(received), values_of<unsigned>(sent));
  const size_t bytes_so_far = std::filesystem::file_size(file);
  EXPECT_EQ(cross(request), received);

  Report report;
  report.steps.emplace_back().source = received;
  report.steps[0].outputs = {Image({5, 1}, Format::integers).first(0)};
  worker.send(report);
  const StepReport back = std::get<Report>(client.receive()).steps.at(0);
  EXPECT_EQ(back.source, sent);
  EXPECT_EQ(back.outputs.at(0).size().area(), 0);
  EXPECT_LT(std::filesystem::file_size(file) - bytes_so_far, sent.buffer().bytes() / 4);
}

}  // namespace
}  // namespace warplens::test
