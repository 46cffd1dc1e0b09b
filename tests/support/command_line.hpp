// Starts the built program as a user does, with no display.
#pragma once

#include <nlohmann/json.hpp>

#include "io/image_files.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace warplens::test {

using Words = std::vector<std::string>;

class CommandLine : public testing::Test {
 protected:
  void SetUp() override { save_image(photo, rgba_image({40, 30}, {{255, 0, 0, 255}})); }

  static Outcome run(const Words& arguments, const Words& environment = {}) {
    Words words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.push_back(program());
    words.insert(words.end(), arguments.begin(), arguments.end());
    return Process(words).wait();
  }

  static nlohmann::json run_for_json(const Words& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  static void expect_one_line(const Outcome& outcome, int exit_code, const std::string& cause) {
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  TemporaryFolder folder;
  std::string photo = folder / "photo.png";
  std::string result = folder / "result.png";
};

}  // namespace warplens::test
