// Damaged scenes, lessons and messages are read or refused, and never do worse.
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "classroom/lesson.hpp"
#include "io/files.hpp"
#include "support/images.hpp"
#include "support/mutator.hpp"

namespace warplens::test {
namespace {

/// Any exception but an Error fails the test. Some inputs must go each way, or it shows little.
void expect_reading_or_refusal(Mutator mutator, int count, const auto& read) {
  int refused = 0;
  for (int round = 0; round < count; ++round) {
    const std::string input = mutator.next();
    try {
      read(input);
    } catch (const Error&) {
      ++refused;
    } catch (const std::exception& error) {
      FAIL() << error.what() << " in round " << round << ", of " << testing::PrintToString(input);
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(count / 50), testing::Lt(count - count / 50)));
}

class FuzzedFiles : public testing::Test {
 protected:
  std::variant<SavedScene, Lesson> load(const std::string& text) const {
    std::ofstream(file) << text;
    return load_lesson_or_scene(file);
  }

  TemporaryFolder folder;
  std::string file = folder / "fuzzed.toml";
};

TEST_F(FuzzedFiles, ASceneThatOpensCanBeSavedAndOpenedAgain) {
  std::vector<std::string> scenes;
  for (const Operation& operation : operations()) {
    save_scene(file, {.work_size = 1,
                      .chain = {{"blur", "naive", {{"radius", 3}, {"sigma", 1.5}}, {}, 64},
                                resolve({operation.name}, Device::gpu(0))},
                      .selected = 1,
                      .navigation = Navigation::parse("source/diff"),
                      .framing = {.exposure = 1, .zoom = 2}});
    scenes.push_back(read_file(file));
  }
  expect_reading_or_refusal(Mutator(scenes), rounds(1500), [&](const std::string& text) {
    const auto loaded = load(text);
    const auto* scene = std::get_if<SavedScene>(&loaded);
    if (scene == nullptr) return;
    EXPECT_LT(scene->selected, scene->chain.size()) << text;
    save_scene(file, *scene);
    EXPECT_EQ(load_scene(file).chain, scene->chain) << text;
  });
}

TEST_F(FuzzedFiles, WhatBreaksTheTomlLibrarysAssumptionsIsRefused) {
  for (const char* text : {"a = [}", "[=", "[.a]"}) EXPECT_THROW(load(text), Error) << text;
}

TEST_F(FuzzedFiles, ALessonThatOpensHasAnAnswerAmongItsChoices) {
  std::vector<std::string> lessons;
  for (const ShippedLesson& lesson : shipped_lessons()) lessons.emplace_back(lesson.text());
  expect_reading_or_refusal(Mutator(lessons), rounds(300), [&](const std::string& text) {
    const auto loaded = load(text);
    for (const LessonStep& step : std::get<Lesson>(loaded).steps) {
      const Prediction asked = step.prediction.value_or(Prediction{});
      EXPECT_TRUE(!asked.right || *asked.right < asked.choices.size()) << text;
      EXPECT_TRUE(!asked.judge || asked.limits.size() + 1 == asked.choices.size()) << text;
    }
  });
}

std::string on_the_wire(const Message& message) {
  const Descriptor file(memfd_create("sent", 0));
  const Channel channel{Descriptor(), Descriptor(dup(file.number()))};
  Link(channel, Link::End::client).send(message);
  return read_file("/proc/self/fd/" + std::to_string(file.number()));
}

Message off_the_wire(const std::string& bytes) {
  Descriptor file(memfd_create("received", 0));
  EXPECT_EQ(pwrite(file.number(), bytes.data(), bytes.size(), 0), std::ssize(bytes));
  const Channel channel{std::move(file), Descriptor()};
  return Link(channel, Link::End::worker).receive();
}

TEST(FuzzedMessages, OneThatIsTakenCanBeUsed) {
  const Request request{.input = rgba_image({3, 2}, {{1, 2, 3, 255}}),
                        .device = Device::simulator(),
                        .steps = {{"blur", "naive", {{"radius", 1}}}, {"histogram"}},
                        .results = {.illustrate = true},
                        .simulation = {.options = {.count = true}}};
  const Report failure{.status = Report::Status::failed, .findings = {{.message = "so"}}};
  const Mutator mutator({on_the_wire(Hello{"1"}), on_the_wire(Progress{0.5}), on_the_wire(request),
                         on_the_wire(failure), on_the_wire(runner().run(request))});
  expect_reading_or_refusal(mutator, rounds(5000), [](const std::string& bytes) {
    const Message message = off_the_wire(bytes);
    const auto* report = std::get_if<Report>(&message);
    if (report == nullptr) return;
    EXPECT_LE(report->status, Report::Status::cancelled);
    for (const sim::Finding& finding : report->findings)
      EXPECT_LT(static_cast<size_t>(finding.kind), sim::Finding::kind_names.size());
  });
}

TEST(FuzzedMessages, DeepNestingIsRefused) {
  EXPECT_THROW(decode(std::vector<uint8_t>(1'000'000, 0x81)), Error);  // CBOR's "a list of one".
}

}  // namespace
}  // namespace warplens::test
