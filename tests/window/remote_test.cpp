// A remote GPU in the window.
#include <unistd.h>

#include <csignal>
#include <format>

#include "support/ssh_server.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowRemote : public WindowTest {};

TEST_F(WindowRemote, AnImageCrossesOnceAndALostLinkIsMadeAgain) {
  if (const std::string why = SshServer::why_not(); !why.empty()) {
    ASSERT_EQ(std::getenv("CI"), nullptr) << why;
    GTEST_SKIP() << why;
  }
  const SshServer server;
  server.run_there(std::format(R"(tee -a {} | sh -c 'echo $$ > {}; exec "$@"' sh "$@")",
                               server / "heard", server / "worker"));
  start({.files = {}, .device = Device::cpu(), .step = Step{"blur"}, .window_size = {}});
  click("tab/device");
  click("device/host");
  enter("far");
  settle();
  ASSERT_TRUE(shown().device.is_remote());
  EXPECT_TRUE(shown().verdict.correct());

  click("version/separable");
  click("parameter/sigma");
  settle();
  EXPECT_NE(shown().step.arguments.at("sigma"), Value(2.0));
  constexpr size_t picture_bytes = size_t{600} * 400 * 4;
  EXPECT_THAT(std::filesystem::file_size(server / "heard"),
              testing::AllOf(testing::Gt(picture_bytes), testing::Lt(2 * picture_bytes)));

  server.run_there("echo the node is down >&2; exit 3");
  const pid_t session = getpgid(std::stoi(read_file(server / "worker")));
  ASSERT_GT(session, 1);
  ASSERT_NE(session, getpgrp());
  killpg(session, SIGKILL);
  until("the message", [&] { return !runs().run_problem().empty(); });
  EXPECT_THAT(runs().run_problem(), testing::AnyOf(testing::HasSubstr("the link to far was lost"),
                                                   testing::HasSubstr("the node is down")));

  server.run_there(R"(exec "$@")");
  click("device/connect");
  settle();
  EXPECT_EQ(runs().run_problem(), "");
}

}  // namespace
}  // namespace warplens::test
