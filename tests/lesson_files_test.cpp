// Lessons of format 2: their Markdown, their mistakes, and `check` and `export`.
#include <regex>

#include "classroom/lesson.hpp"
#include "io/files.hpp"
#include "support/command_line.hpp"
#include "support/mutator.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LessonFiles : public CommandLine {
 protected:
  std::string write(const std::string& steps, int format = 2) {
    write_file_atomically(
        file, "format = " + std::to_string(format) +
                  "\nkind = \"lesson\"\ntitle = \"<T>\"\nchain = { op = \"grey\" }\n" + steps);
    return file;
  }

  LessonText text_of(const std::string& written, int format = 2) {
    write("[[step]]\ntitle = \"S\"\ntext = " + quoted_for_toml(written), format);
    return std::get<Lesson>(load_lesson_or_scene(file)).steps.at(0).first.text;
  }

  static std::vector<std::string> words_in(const Block& block) {
    std::vector<std::string> words(block.phrases.size());
    std::ranges::transform(block.phrases, words.begin(), &Phrase::words);
    return words;
  }

  /// The lines that `check` names.
  static std::vector<int> lines_in(const Outcome& outcome) {
    const std::regex line(R"(, line (\d+):)");
    std::vector<int> lines;
    for (std::sregex_iterator match(outcome.out.begin(), outcome.out.end(), line), end;
         match != end; ++match)
      lines.push_back(std::stoi((*match)[1]));
    return lines;
  }

  std::string file = folder / "talk.toml";
};

TEST_F(LessonFiles, MarkdownBecomesBlocksWithFiguresInThem) {
  const LessonText text = text_of(
      "*a* **b** {time\nnaive} `{c}` {{d}} <!-- x -->vector<int>\n\n3. e\n   - f\n\n| g | h |\n| - "
      "| -: |\n"
      "| i | {sectors} |\n\n[no gpu] ![j](photo.png)\n\n```cuda\n{k}\n```");
  ASSERT_EQ(text.size(), 5U);
  EXPECT_THAT(words_in(text[0]),
              ElementsAre("a", " ", "b", " ", "time naive", " ", "{c}", " {d} vector<int>"));
  EXPECT_TRUE(text[0].phrases[0].is_italic && text[0].phrases[2].is_bold);
  EXPECT_EQ(text[0].phrases[4].figure->steps.at(0).version, "naive");
  EXPECT_EQ(text[1].first_number, 3);
  EXPECT_EQ(text[1].children.at(0).children.at(1).kind, Block::Kind::list);
  const Block& cell = text[2].children.at(1).children.at(1);
  EXPECT_EQ(cell.alignment, Block::Alignment::right);
  EXPECT_NE(cell.phrases.at(0).figure, nullptr);
  EXPECT_EQ(text[3].picture.size(), (Size{40, 30}));
  EXPECT_EQ(text[3].audience, Block::Audience::without_gpu);
  EXPECT_THAT(words_in(text[4]), ElementsAre("{k}"));
}

TEST_F(LessonFiles, AStepMayGoToAnotherTimeOfTheLessonsVideo) {
  const Lesson lesson = std::get<Lesson>(load_lesson_or_scene(write(R"(image = "sample:moving"
[[step]]
title = "A"
text = ""
video_time = 2
)")));
  EXPECT_EQ(lesson.steps.at(0).first.scene.video_seconds, 2);
}

TEST_F(LessonFiles, CommentsAreLeftOutAndTheTextAroundThemIsKept) {
  const LessonText text = text_of("<!-- a --> b <!-- c -->\n\n<!-- d -->\n\n<!-- e --> f");
  ASSERT_EQ(text.size(), 2U);
  EXPECT_THAT(words_in(text[0]), ElementsAre(testing::MatchesRegex(" *b\\s*")));
  EXPECT_THAT(words_in(text[1]), ElementsAre(testing::MatchesRegex(" *f\\s*")));
}

TEST_F(LessonFiles, TheTextOfFormat1IsNotMarkdown) {
  const LessonText text = text_of("# 2*x*y\n- a_b_ \\* &amp;", 1);
  ASSERT_EQ(text.size(), 1U);
  EXPECT_THAT(words_in(text[0]), ElementsAre("# 2*x*y - a_b_ \\* &amp;"));
}

TEST_F(LessonFiles, FuzzedMarkdownIsReadOrRefused) {
  Mutator mutator(
      {"> 1. *a* {time naive / wide}\n>    - [b](c) `d`\n\n| e | f |\n| :-: | - |\n| {lanes} |",
       "[gpu] # g\n\n<h>\n\n[choice 1] ![i](photo.png)\\\n```c\n{{j\n```\n---"});
  int read = 0;
  for (int round = 0; round < rounds(300); ++round) {
    try {
      const LessonText text = text_of(mutator.next());
      read += text.empty() ? 0 : 1;
      for (const Block& table : text) {
        if (table.kind != Block::Kind::table) continue;
        for (const Block& row : table.children)
          EXPECT_EQ(row.children.size(), table.children[0].children.size());
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is allowed.
    }
  }
  EXPECT_GT(read, 0);
}

TEST_F(LessonFiles, CheckNamesEveryMistakeOnceWithItsLine) {
  const Outcome outcome = run({"check", write(R"([[step]]
title = "A"
siez = "4K"
view = "why/not"
text = """
{tiem} and
{time nave}, but {time}.

![](missing.png)
"""
[[step]]
title = "B"
chain = { op = "gray" }
text = "{time naive}"
[[step]]
title = "C"
text_alone = true
text = "{time}"
)")});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(lines_in(outcome), ElementsAre(7, 8, 10, 11, 13, 17, 22)) << outcome.out;
}

TEST_F(LessonFiles, CheckPlaysTheStepsAndTriesTheExercise) {
  const Outcome outcome = run({"check", "--device", "cpu", write(R"([[step]]
title = "A"
view = "source"
find = "no such line"
text = "{sectors}"
[[step]]
title = "B"
text = "Solve it."
[step.exercise]
file = "sample:3-mirror.cu"
solution = "sample:3-mirror-solved.cu"
target = { figure = "sectors", at_most = 0.01 }
)")});
  EXPECT_THAT(lines_in(outcome), ElementsAre(5, 5, 13)) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("no such line"), HasSubstr("has no kernels"),
                                 HasSubstr("the solution has 0.25 sectors")));
}

TEST_F(LessonFiles, CheckFindsWhatAStepNamesButCannotShow) {
  const Outcome outcome = run({"check", "--device", "cpu", write(R"([[step]]
title = "A"
chain = { op = "grey", kernel = "naive" }
view = "warps"
access = "shared load"
text = "Here π is drawn, but not \U0010FFFD."
[[step]]
title = "B"
chain = { op = "reduce", kernel = "naive" }
view = "inside/steps"
slide = 40
text = "Look."
)")});
  EXPECT_THAT(lines_in(outcome), ElementsAre(5, 5, 11)) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("makes no shared load"), HasSubstr("has '\U0010FFFD'"),
                                 HasSubstr("its last slide is number 17")));
}

TEST_F(LessonFiles, OneMistakeHidesNoOther) {
  const Outcome outcome = run({"check", write(R"([[step]]
title = "A"
beside = "naive"
text = """
`{time x}` and
{time x}

[nogpu] B
"""
[step.predict]
question = ""
answer = ""
choices = ["a", "b"]
right = 3
chain = { op = "blur", kernel = "niave", radius = 900 }
)")});
  EXPECT_THAT(lines_in(outcome), ElementsAre(7, 10, 12, 18, 19, 19)) << outcome.out;
}

TEST_F(LessonFiles, AStudentsCopyFollowsCorrectionsUntilItIsChanged) {
  const ScopedVariable data("XDG_DATA_HOME", folder.path());
  Exercise exercise{.starter = {folder / "task.cu", "one"}, .lesson = "talk"};
  const std::filesystem::path copy = working_copy_of(exercise);
  exercise.starter.text = "two";
  EXPECT_EQ(working_copy_of(exercise), copy);
  EXPECT_EQ(read_file(copy), "two");
  write_file_atomically(copy, "my work");
  exercise.starter.text = "three";
  EXPECT_EQ(read_file(working_copy_of(exercise)), "my work");
}

TEST_F(LessonFiles, AnExercisesOwnCodeNeedsConsent) {
  write("[[step]]\ntitle = \"\"\ntext = \"\"\nexercise = { file = \"a.cu\", solution = \"b.cu\" }");
  expect_one_line(run({"check", file}), 1, "--allow-code");
}

TEST_F(LessonFiles, AnExportedPageIsWholeAndTextStaysTextInIt) {
  write(R"toml([[step]]
title = "<script>a()</script>"
text = "<img src=x> [b](javascript:b()) [c](https://example.org/?\"c) takes {time}."
notes = "Secret."
[step.predict]
question = "Q"
choices = ["<i>", "No"]
right = 1
chain = { op = "grey", kernel = "naive" }
view = "source"
find = "threadIdx.x"
kernel_only = true
answer = "[choice 1] Chosen.\n\n[choice 2] Hidden."
)toml");
  const Outcome outcome = run({"export", file, "-o", folder / "page.html", "--device", "cpu"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const std::string page = read_file(folder / "page.html");
  for (const char* part :
       {"<title>&lt;T&gt;", "&lt;script&gt;a()", "&lt;img src=x&gt;", "<li>&lt;i&gt;",
        "href=\"https://example.org/?&quot;c\"", "<b class=\"measured\">",
        "src=\"data:image/jpeg;base64,/9j/", "line found"})
    EXPECT_THAT(page, HasSubstr(part));
  for (const char* part : {"<script", "javascript:", "Secret", "Hidden", "<details open"})
    EXPECT_EQ(page.find(part), std::string::npos) << part;
  EXPECT_GT(page.find("Chosen."), page.find("<details>"));
  EXPECT_LT(page.find("Chosen."), page.find("</details>"));

  expect_one_line(run({"export", file, "-o", file}), 2, ".html");
  expect_one_line(run({"export", "99", "-o", folder / "page.html"}), 2, "no lesson 99");
}

}  // namespace
}  // namespace warplens::test
