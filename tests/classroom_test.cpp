// The files of scenes and lessons.
#include <format>

#include "classroom/lesson.hpp"
#include "io/csv.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "support/checkout.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

using testing::HasSubstr;

class ClassroomFiles : public testing::Test {
 protected:
  std::variant<SavedScene, Lesson> load(const std::string& text) {
    write_file_atomically(file, text);
    return load_lesson_or_scene(file);
  }

  /// The mistake is on the last line of `text`, unless a line is given.
  void expect_mistake(const std::string& text, const std::string& cause, ptrdiff_t line = 0) {
    if (line == 0) line = std::ranges::count(text, '\n') + 1;
    EXPECT_THAT(
        [&] { load(text); },
        testing::ThrowsMessage<Error>(
            AllOf(testing::StartsWith(std::format("{}, line {}: ", file, line)), HasSubstr(cause))))
        << text;
  }

  TemporaryFolder folder;
  std::string file = folder / "a \"quoted\" näme.toml";
  std::string scene = "format = 1\nkind = \"scene\"\n";
  std::string step =
      "format = 1\nkind = \"lesson\"\ntitle = \"T\"\nchain = { op = \"blur\" }\n[[step]]\ntitle = "
      "\"S\"\n";
};

TEST_F(ClassroomFiles, TheMarksOfAnAudienceMayBeInCapitals) {
  const auto lesson = std::get<Lesson>(load(step + R"(text = "[GPU] a\n\n[No GPU] b")"));
  const LessonText& text = lesson.steps.at(0).first.text;
  EXPECT_EQ(text.at(0).audience, Block::Audience::with_gpu);
  EXPECT_EQ(text.at(1).audience, Block::Audience::without_gpu);
  EXPECT_EQ(text.at(1).phrases.at(0).words, "b");
}

TEST(LessonFigures, TheFirstReleasesNamesForACardsPropertiesStillWork) {
  EXPECT_EQ(Figure::parse("card Cores an SM", {}).property, "Cores per SM");
  for (const char* name : {"Cores in all", "Threads a warp", "Threads a block", "Threads an SM",
                           "Blocks an SM", "Registers an SM", "Shared memory an SM"})
    EXPECT_NO_THROW(Figure::parse(std::string("card ") + name, {})) << name;
}

TEST_F(ClassroomFiles, ASceneComesBackWholeAfterItsFolderHasMoved) {
  std::filesystem::create_directories(folder / "old/photos");
  const Image patch = rgba_image({5, 4}, {{1, 2, 3, 255}, {4, 5, 6, 0}});
  save_image(folder / "old/photos/a \\ \"b\" 照片.png", rgba_image({3, 2}, {{9, 9, 9, 255}}));
  const SavedScene saved{
      .image = folder / "old/photos/a \\ \"b\" 照片.png",
      .work_size = 2,
      .chain = {{"tonemap", "staged", {{"bins", 77}}, {{"scan", "blelloch"}}, 64},
                {"blur", "best", {{"radius", 9}, {"sigma", 1.0 / 3}}},
                {"clone",
                 "graph",
                 {{"source", patch}, {"offset", Point{-2, 7}}, {"iterations", 5}}}},
      .selected = 1,
      .navigation = {.page = Page::inside,
                     .stage = "steps",
                     .slide = 3,
                     .find = "a\"b",
                     .pixel = {0.25F, 1},
                     .access = "shared load",
                     .close_up = true,
                     .kernel_only = true},
      .framing = {Framing::Mode::side_by_side, 0.3F, -1.5F, 2.5F, {0.1F, 0.9F}}};
  save_scene(folder / "old/scene.toml", saved);
  std::filesystem::rename(folder / "old", folder / "new");

  SavedScene loaded = load_scene(folder / "new/scene.toml");
  EXPECT_EQ(loaded.picture.size(), (Size{3, 2}));
  const Image source = std::get<Image>(loaded.chain.at(2).arguments.at("source"));
  EXPECT_EQ(rgba_at(source, 0, 0), rgba_at(patch, 0, 0));
  EXPECT_EQ(rgba_at(source, 1, 0), rgba_at(patch, 1, 0));
  loaded.chain[2].arguments["source"] = patch;
  std::vector<Step> with_defaults = saved.chain;
  for (Step& each : with_defaults)
    each.arguments = find_operation(each.operation).complete(each.arguments);
  EXPECT_EQ(loaded.chain, with_defaults);
  EXPECT_EQ(loaded.work_size, saved.work_size);
  EXPECT_EQ(loaded.selected, saved.selected);
  EXPECT_EQ(loaded.navigation, saved.navigation);
  EXPECT_EQ(loaded.framing, saved.framing);
}

TEST_F(ClassroomFiles, ANameThatTomlCannotHoldIsRefusedAndNothingIsWritten) {
  EXPECT_THAT([&] { save_scene(file, {.image = "/caf\xe9.png", .chain = {{"grey"}}}); },
              testing::ThrowsMessage<Error>(HasSubstr("not UTF-8")));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(ClassroomFiles, AMistakeInASceneIsPointedAt) {
  expect_mistake("", "has no 'format'");
  expect_mistake("format = 3", "later Warplens");
  expect_mistake("format = 2\nkind = \"scene\"", "later Warplens", 1);
  expect_mistake("format = 1\nkind = \"talk\"", "scene or lesson, not 'talk'");
  expect_mistake(scene + "chain = { op = blur }", "not valid TOML");
  expect_mistake(scene + "image = \"caf\xe9.png\"", "UTF-8");
  expect_mistake(scene, "has no 'chain'", 1);
  expect_mistake(scene + "chian = []", "unknown key 'chian'");
  expect_mistake(scene + "chain = []", "1 to 8 steps");
  expect_mistake(scene + "chain = [\n{ op = \"blur\" },\n{ op = \"gray\" }]", "gray");
  expect_mistake(scene + "chain = [{ op = \"sort\" },\n{ op = \"grey\" }]",
                 "nothing can follow sort");
  expect_mistake(scene + "[[chain]]\nop = \"blur\"\nkernel = \"fast\"", "fast");
  expect_mistake(scene + "[[chain]]\nop = \"blur\"\nradius = 4.5",
                 "radius must be a whole number from 0 to 64");
  expect_mistake(scene + "[[chain]]\nop = \"blur\"\nsigma = nan", "sigma must be a number");
  expect_mistake(scene + "[[chain]]\nop = \"blur\"\nraduis = 4", "raduis");
  expect_mistake(scene + R"(chain = { op = "transpose", kernel = "tile", block = 64 })",
                 "1024 threads");
  expect_mistake(scene + "chain = { op = \"grey\" }\nselected = 2", "from 1 to 1");
  expect_mistake(scene + "view = \"why/not\"", "unknown view 'not'");
  expect_mistake(scene + "image = \"sample:tea.png\"", "no sample:tea.png");
  expect_mistake(scene + "image = 3", "image must be text in quotes");
  expect_mistake(scene + "centre = [0.5]", "[x, y]");
}

TEST_F(ClassroomFiles, AMistakeInALessonIsPointedAt) {
  expect_mistake(step, "step has no 'text'", 5);
  expect_mistake(step + "text = \"\"\"\nOne.\nTwo {tiem}.\nThree.\n\"\"\"", "unknown figure 'tiem'",
                 9);
  expect_mistake(step + "text = \"{time nave}\"", "nave");
  expect_mistake(step + "text = \"{time naive radius=99}\"", "radius must be");
  expect_mistake(step + "text = \"{card Fans}\"", "Cores per SM");
  expect_mistake(step + "text = \"a {time\"", "no } to close it");
  expect_mistake(step + "text = \"a `b\"", "no ` to close it");
  const std::string asking =
      step + "text = \"\"\n[step.predict]\nquestion = \"?\"\nanswer = \"!\"\n";
  expect_mistake(asking + "right = 1", "needs choices");
  expect_mistake(asking + "choices = [\"a\", \"b\"]\nright = 3", "from 1 to 2");
  expect_mistake(
      asking + "choices = [\"a\", \"b\"]\nright = { figure = \"time\", limits = [1, 2] }",
      "2 choices need a limit");
}

TEST_F(ClassroomFiles, TextIsTheSameWithWindowsLineEndsAndAByteOrderMark) {
  const std::string plain = step +
                            "text = \"\"\"\nA `{b}`\n{time naive / radius=8}.\n \n[no gpu] "
                            "C\n\n```cpp\n d\n\ne\n```\n\"\"\"\n";
  std::string windows = "\xef\xbb\xbf";
  for (const char letter : plain) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& written : {plain, windows}) {
    const LessonText text = std::get<Lesson>(load(written)).steps.at(0).first.text;
    std::vector<std::string> words;
    for (const Block& paragraph : text) {
      for (const Phrase& phrase : paragraph.phrases) words.push_back(phrase.words);
    }
    ASSERT_THAT(words, testing::ElementsAre("A ", "{b}", " ", "time naive / radius=8", ".", "C",
                                            " d\n\ne"));
    EXPECT_THAT(text[0].phrases[3].figure->steps,
                testing::ElementsAre(Step{"blur", "naive"}, Step{"blur", "best", {{"radius", 8}}}));
    EXPECT_TRUE(text[1].is_for(Device::cpu()));
    EXPECT_FALSE(text[1].is_for(Device::gpu(0)));
  }
}

TEST_F(ClassroomFiles, AFiguresWordsMayComeInAnyOrder) {
  for (const char* text : {"time block=32 naive", "time naive block=32"})
    EXPECT_THAT(Figure::parse(text, {"grey"}).steps,
                testing::ElementsAre(Step{"grey", "naive", {}, {}, 32}));
}

TEST_F(ClassroomFiles, TheGuidesExamplesLoad) {
  const std::string guide = read_file(in_checkout("docs/teaching.md")) +
                            read_file(in_checkout("docs/writing-lessons.md"));
  constexpr std::string_view opening = "```toml\n";
  int examples = 0;
  for (size_t at = guide.find(opening); at != std::string::npos;
       at = guide.find(opening, at), ++examples) {
    at += opening.size();
    EXPECT_NO_THROW(load(guide.substr(at, guide.find("\n```\n", at) - at)));
  }
  EXPECT_EQ(examples, 2);
}

TEST(Csv, TextIsQuotedAndNeverAFormula) {
  EXPECT_EQ(to_csv({{"a", "b"}, {{"=1+1", -2.5}, {"say \"x\", y", 1234567.0}}}),
            "\"a\",\"b\"\n\"'=1+1\",-2.5\n\"say \"\"x\"\", y\",1234567\n");
}

}  // namespace
}  // namespace warplens::test
