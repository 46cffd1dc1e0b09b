// Kernels of the user's own, from the command line.
#include "support/own_kernels.hpp"

#include <format>

#include "engine/compare.hpp"
#include "support/command_line.hpp"
#include "support/machine_code.hpp"
#include "user_code/compiler.hpp"
#include "worker/fault_finder.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class OwnKernels : public CommandLine {
 protected:
  /// The command with `--kernel` and the text's file, on a GPU or else on the simulator.
  Outcome run_with(const std::string& text, Words words) {
    write_file_atomically(kernel, text);
    words.insert(words.end(), {"--kernel", kernel});
    if (words[0] != "xray") words.insert(words.end(), {"--device", option_for(device)});
    return run(words);
  }

  Outcome apply_blur(const std::string& text, const Words& more = {}) {
    save_image(photo, random_bits<Format::rgba8>({130, 70}, 1));
    Words words{"apply", "blur", photo, "-o", result, "--check"};
    words.insert(words.end(), more.begin(), more.end());
    return run_with(text, words);
  }

  Device device = cuda_device();
  // No shell is to read any of this.
  std::string kernel = folder / "my \"blur\" $(touch x) 模糊.cu";
};

TEST_F(OwnKernels, ACopyRunsInEveryCommand) {
  const Outcome applied = apply_blur(blur_copy());
  EXPECT_EQ(applied.exit_code, 0) << applied.err;
  EXPECT_THAT(run_with(blur_copy(), {"check", "--quick"}).out, HasSubstr("1 passed, 0 failed"));

  const auto benched = nlohmann::json::parse(
      run_with(blur_copy(), {"bench", "blur", "--size", "64x48", "--kernel", "naive", "--json"})
          .out);
  ASSERT_EQ(benched.at("results").size(), 2U);
  EXPECT_EQ(benched["results"][1].at("version"), std::filesystem::path(kernel).filename().string());
  EXPECT_EQ(benched["results"][1].at("correct"), true);

  const Outcome counted = run_with(blur_storing("output.at(x, y) = to_bytes(sum);  // Mine."),
                                   {"xray", "blur", "--size", "64x48"});
  EXPECT_EQ(counted.exit_code, 0) << counted.err;
  EXPECT_THAT(counted.out, HasSubstr("// Mine."));
}

TEST_F(OwnKernels, PixelsThatAreNeverWrittenAreCountedWithoutACheck) {
  // These pixels equal the bytes that an output is filled with.
  const std::string store = "output.at(x, y) = uchar4{0xa5, 0xa5, 0xa5, 0xa5};";
  const Words command{"apply", "blur", photo, "-o", result};
  EXPECT_THAT(run_with(blur_storing("if (x < 32 || y < 2) " + store), command).err,
              HasSubstr("224 of 1200 pixels were never written, the first at (32, 2)"));
  EXPECT_EQ(rgba_at(load_image(result), 32, 2)[0], 0);
  expect_one_line(run_with(blur_storing(store), command), 0, "wrote");
}

TEST_F(OwnKernels, AreBuiltByTheProgramsOwnCompilerUnlessAnotherIsNamed) {
  if (!std::filesystem::exists(WARPLENS_CXX)) GTEST_SKIP() << "The program was built elsewhere";
  write_file_atomically(kernel, blur_copy());
  expect_one_line(run({"apply", "blur", photo, "-o", result, "--kernel", kernel, "--device", "sim"},
                      {"-u", "WARPLENS_NVCC"}),
                  0, "wrote");
}

class EveryOperationsCopies : public OwnKernels, public testing::WithParamInterface<std::string> {};

TEST_P(EveryOperationsCopies, BuildAndGiveTheRightResult) {
  for (const Version& version : versions_of(GetParam())) {
    if (version.kind != Version::Kind::cuda) continue;
    const Outcome outcome =
        run_with(editable_copy_of(version), {"bench", GetParam(), "--size", "48x40", "--json"});
    ASSERT_EQ(outcome.exit_code, 0) << version.name << ": " << outcome.err;
    EXPECT_EQ(nlohmann::json::parse(outcome.out).at("results").at(0).at("correct"), true)
        << version.name;
  }
}

std::vector<std::string> operation_names() {
  std::vector<std::string> names;
  for (const Operation& operation : operations()) names.push_back(operation.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(OwnKernels, EveryOperationsCopies, testing::ValuesIn(operation_names()),
                         [](const auto& each) { return each.param; });

TEST_F(OwnKernels, ACopyHoldsTheKernelsAndLaunchesOfItsHeaders) {
  const std::string copy = editable_copy_of(find_version("reduce", "one-pass"));
  // The program has a function of the same name, which must not be taken for the edited one.
  const std::string broken = replaced(copy, "distance > 0;", "distance > 1;");
  EXPECT_THAT(run_with(broken, {"check", "--quick"}).out, HasSubstr("FAILED"));
}

TEST_F(OwnKernels, AHeaderBesideTheFileIsFound) {
  write_file_atomically(folder / "mine.h", "#define STORE output.at(x, y) = to_bytes(sum)\n");
  EXPECT_EQ(apply_blur("#include \"mine.h\"\n" + blur_storing("STORE;")).exit_code, 0);
}

TEST_F(OwnKernels, WhatDoesNotBuildIsPointedAt) {
  const Outcome outcome = apply_blur(blur_storing("output.at(x, y) = to_bytes(total);"));
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr(std::format(R"({}:{}: error: identifier "total" is undefined)",
                                                 kernel, storing_line)));
  EXPECT_THAT(apply_blur("#include \"nowhere.h\"\n").err,
              HasSubstr(kernel + ":1: error: nowhere.h"));
  EXPECT_THAT(apply_blur("namespace warplens {}\n").err, HasSubstr("must define one Registration"));
  EXPECT_THAT(run_with(blur_copy(), {"xray", "grey"}).err,
              HasSubstr("is a version of blur, not of grey"));
}

TEST_F(OwnKernels, AFaultNamesItsLineAndThread) {
  device = device_for_faults();
  const Outcome outcome = apply_blur(blur_storing(stray_store));
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr(std::format(".cu:{}: ", storing_line)), HasSubstr("thread (")));
  EXPECT_EQ(outcome.err.find("Not run on the GPU") != std::string::npos, device.is_gpu())
      << outcome.err;
  EXPECT_FALSE(std::filesystem::exists(result));
}

// The GPU's failure is made up, as a real one could take the desktop's OpenGL down.
TEST_F(OwnKernels, AFaultThatSlipsPastTheRehearsalIsLocatedInTheWholePicture) {
  const std::string text = blur_storing(std::format("if (x == 699 && y == 499) {}", stray_store));
  const Compilation built = compile_user_code({folder / "mine.cu", text}, adapter_for(text), 0, {});
  ASSERT_NE(built.code, nullptr);
  const int radius = is_sanitized ? 2 : 7;  // More work than a rehearsal takes whole.
  Request request{.input = random_bits<Format::rgba8>({700, 500}, 1),
                  .device = Device::gpu(0),
                  .steps = {{"blur", "mine.cu", {{"radius", radius}}}},
                  .user_code = {*built.code}};
  FaultFinder finder;
  const auto located = [&] {
    Report failure{.status = Report::Status::failed, .message = "CUDA"};
    finder.locate(request, failure, {});
    return failure.message;
  };
  finder.rehearse(request, {});  // Its smaller picture must not be the one that is searched.
  EXPECT_THAT(located(), AllOf(HasSubstr(std::format("mine.cu:{}: ", storing_line)),
                               HasSubstr("block (21, 62, 0), thread (27, 3, 0)")));

  request.input = random_bits<Format::rgba8>({70, 50}, 1);
  EXPECT_EQ(located(), "CUDA. The simulator met no fault");
}

TEST_F(OwnKernels, ACrashAndAnOverrunAreSaid) {
  device = device_for_faults();
  EXPECT_THAT(apply_blur(blur_launching_after("__builtin_trap();")).err,
              HasSubstr("ended by signal"));
  EXPECT_THAT(
      apply_blur(blur_storing(slow_store), {"--deadline", device.is_gpu() ? "3" : "0.3"}).err,
      HasSubstr("deadline"));
}

TEST_F(OwnKernels, TheGpusMemoryRunningOutIsSaid) {
  expect_one_line(apply_blur(replaced(blur_copy(), "  return setup.launch",
                                      "setup.scratch<char[1024]>(1 << 30); return setup.launch")),
                  1, "out of GPU memory: could not get 1099511 MB more");
}

TEST_F(OwnKernels, ARaceShowsAsADifferenceBetweenRuns) {
  if (!any_device().is_gpu()) GTEST_SKIP() << "No GPU: " << survey_gpus().why_none;
  const std::string racing =
      blur_storing("sum.x = clock() % 251; output.at(x, y) = to_bytes(sum);");
  EXPECT_THAT(apply_blur(racing).err, HasSubstr("differs between runs"));
}

TEST_F(OwnKernels, AGridThatRoundsDownLeavesPixelsUnwritten) {
  EXPECT_THAT(apply_blur(replaced(blur_copy(), "<<<grid,", "<<<dim3(130 / 32, 70 / 8),")).err,
              HasSubstr("908 of 9100 pixels differ; the first, at (128, 0), is 165"));
}

TEST_F(OwnKernels, OneThatNeedsANewerCardIsBuiltForThatCardAlone) {
  const std::string text = "__global__ void add(int* n) { *n = __reduce_add_sync(~0U, 1); }";
  const auto compile_for = [&](int capability) {
    return compile_user_code({kernel, text}, adapter_for(text), capability, {});
  };
  const Compilation built = compile_for(86);
  ASSERT_NE(built.code, nullptr);
  EXPECT_EQ(capability_of_machine_code(built.code->library), 86);
  ASSERT_EQ(built.diagnostics.size(), 1U);
  EXPECT_THAT(built.diagnostics[0].message, HasSubstr("built only for 8.6"));
  EXPECT_EQ(compile_for(75).code, nullptr);
}

TEST(Diagnostics, BothCompilersFormsAreRead) {
  EXPECT_THAT(read_diagnostics("/b/a.cu(3): warning #177-D: unused\n  x: error: quoted\n"
                               "/b/a.cu:7:2: fatal error: a.h: none\n/b/other.h(1): error: bad\n"
                               "/b/a.cu(3): warning #177-D: unused\n2 errors detected.\n",
                               "/b/a.cu"),
              testing::ElementsAre(Diagnostic{3, false, "unused"}, Diagnostic{7, true, "a.h: none"},
                                   Diagnostic{0, true, "other.h(1): error: bad"}));
}

/// How a picture differs in which these pixels have this value.
std::string mismatch_where(const std::function<bool(int, int)>& is_wrong, uint8_t value = 9) {
  const Image actual = rgba_image({200, 100}, {{0, 0, 0, 255}});
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 200; ++x) {
      if (is_wrong(x, y)) actual.view<uchar4>().at(x, y) = {value, value, value, value};
    }
  }
  return find_mismatch(actual, rgba_image({200, 100}, {{0, 0, 0, 255}}), {})
      .value_or(Mismatch{})
      .description;
}

TEST(MismatchPatterns, AreNamedOnlyWhereTheyHold) {
  using testing::EndsWith;
  EXPECT_THAT(mismatch_where([](int x, int y) { return x < 4 || y > 96; }),
              EndsWith("they lie only within 4 of the image's border"));
  EXPECT_THAT(mismatch_where([](int x, int) { return x >= 192; }, 0xa5),
              EndsWith("never written, and lie only within 8 of the right or bottom border"));
  EXPECT_THAT(mismatch_where([](int x, int y) { return x % 32 == 31 || y % 8 == 0; }),
              EndsWith("seams of 32x8 tiles"));
  EXPECT_THAT(mismatch_where([](int x, int) { return x % 16 < 2; }),
              EndsWith("seams, every 16 columns"));
  EXPECT_THAT(mismatch_where([](int x, int y) { return (x + y) % 2 == 0; }, 0xa5),
              EndsWith("they were never written"));
  EXPECT_THAT(mismatch_where([](int x, int y) { return (x * 7 + y * 13) % 29 == 0; }),
              EndsWith("should be 0"));
  EXPECT_EQ(mismatch_where([](int x, int y) { return x == 64 && y == 32; }),
            "1 of 20000 pixels differ; the first, at (64, 32), is 9 in red and should be 0");
}

}  // namespace
}  // namespace warplens::test
