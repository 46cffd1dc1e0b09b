#include "support/checkout.hpp"
#include "support/command_line.hpp"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;

class Install : public CommandLine {};

TEST_F(Install, TheTreeGradesHomeworkAfterItHasMoved) {
  const Outcome installed = Process({WARPLENS_CMAKE, "--install", fs::path(program()).parent_path(),
                                     "--prefix", folder / "first"})
                                .wait();
  ASSERT_EQ(installed.exit_code, 0) << installed.err;
  fs::rename(folder / "first", folder / "moved here");
  const std::string solution = in_checkout("tests/homework/ps1.cu");
  const Outcome graded =
      Process({folder / "moved here/bin/warplens", "grade", "ps1", solution, "--device", "sim"})
          .wait();
  EXPECT_EQ(graded.exit_code, 0) << graded.out << graded.err;
}

TEST_F(Install, TheRecipeIsOfThisRelease) {
  const std::string said = run({"--version"}).out;
  EXPECT_THAT(read_file(in_checkout("packaging/recipe.yaml")),
              testing::HasSubstr("  version:" + said.substr(said.find(' '))));
}

}  // namespace
}  // namespace warplens::test
