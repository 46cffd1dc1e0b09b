#include "export/lesson_page.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "embedded/embedded.hpp"
#include "export/html.hpp"

namespace warplens::gui {
namespace {

using html::escaped;

/// Of a long file, only the lines around those that the step marks. Empty for any other.
std::vector<CodeLine> excerpt_of(const std::vector<CodeLine>& lines, const std::string& find) {
  constexpr ptrdiff_t longest_whole = 45;
  constexpr ptrdiff_t context = 6;
  const auto is_found = [&](const CodeLine& line) {
    return line.text.find(find) != std::string::npos;
  };
  const ptrdiff_t first = std::ranges::find_if(lines, is_found) - lines.begin();
  if (find.empty() || std::ssize(lines) <= longest_whole || first == std::ssize(lines)) return {};
  const ptrdiff_t end = lines.rend() - std::ranges::find_if(lines | std::views::reverse, is_found);
  return {lines.begin() + std::max(first - context, ptrdiff_t{0}),
          lines.begin() + std::min(end + context, std::ssize(lines))};
}

class PageWriter {
 public:
  std::string write(const Lesson& lesson, const std::vector<PlayedStep>& steps) {
    page_ = std::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p class="summary">{2}</p>
<nav><ol>)",
                        escaped(lesson.title), embedded_file("assets/lesson.css"),
                        escaped(lesson.summary));
    for (size_t i = 0; i < steps.size(); ++i)
      page_ += std::format(R"(<li><a href="#step-{}">{}</a></li>)", i + 1,
                           escaped(lesson.steps[i].title));
    page_ += "</ol></nav>\n";
    for (size_t i = 0; i < steps.size(); ++i) write_step(lesson.steps[i], steps[i], i + 1);
    if (!files_.empty()) page_ += "<section class=\"files\"><h2>The source files</h2>\n";
    for (size_t i = 0; i < files_.size(); ++i) {
      page_ += std::format(R"(<h3 id="file-{}">{}</h3>{})", i + 1, escaped(files_[i].title),
                           html::of_code(files_[i].lines));
    }
    return page_ + (files_.empty() ? "" : "</section>") + "<footer>Made with Warplens.</footer>\n";
  }

 private:
  void write_step(const LessonStep& step, const PlayedStep& played, size_t number) {
    const StepText& text = played.first.text;
    page_ +=
        std::format(R"(<section id="step-{0}"><h2>{0}. {1}</h2>)", number, escaped(step.title));
    page_ += html::of_text(text.text);
    if (step.exercise)
      page_ += "<p><strong>Target:</strong> " + escaped(step.exercise->describe_target()) + ".</p>";
    write_exhibit(played.first);
    if (step.prediction) {
      page_ += R"(<div class="question">)" + html::of_text(text.question) + R"(<ol type="A">)";
      for (const std::string& choice : text.choices) page_ += "<li>" + escaped(choice) + "</li>";
      page_ += "</ol></div>\n";
    }
    if (played.answer) {
      const StepText& answer = played.answer->text;
      page_ +=
          std::format("<details><summary>{}</summary>", step.exercise ? "A solution" : "Answer");
      if (answer.right) {
        page_ +=
            std::format(R"(<p class="right">{}. {}</p>)", static_cast<char>('A' + *answer.right),
                        escaped(answer.choices.at(*answer.right)));
      }
      page_ += html::of_text(answer.answer);
      const bool repeats_code = played.answer->find == played.first.find &&
                                played.answer->sources == played.first.sources;
      write_exhibit(*played.answer, !repeats_code);
      page_ += "</details>";
    }
    page_ += "</section>\n";
  }

  void write_exhibit(const PlayedScreen& screen, bool with_code = true) {
    std::optional<ShownSource> whole_file = screen.whole_file;
    if (!screen.text.headline.empty())
      page_ += R"(<div class="headline">)" + html::of_text(screen.text.headline) + "</div>";
    if (!screen.view.empty()) {
      page_ += std::format(
          R"(<div class="{}">{}</div>)", screen.has_small_print ? "scrolls diagram" : "",
          html::of_picture(screen.view,
                           screen.description.empty() ? screen.text.title : screen.description));
    }
    page_ += screen.sources.size() > 1 ? R"(<div class="pair">)" : "<div>";
    for (size_t i = 0; i < screen.sources.size(); ++i) {
      const ShownSource& source = screen.sources[i];
      const std::vector<CodeLine> excerpt = excerpt_of(source.lines, screen.find);
      if (!excerpt.empty() && !whole_file) whole_file = source;
      if (!with_code && screen.times.empty()) continue;
      page_ += std::format(
          "<div><h4>{} {}</h4>{}</div>", escaped(source.title),
          screen.times.empty() ? "" : html::of_phrases({screen.times.at(i)}),
          with_code ? html::of_code(excerpt.empty() ? source.lines : excerpt, screen.find) : "");
    }
    page_ += R"(</div><p class="origins">)";
    for (const auto& [kind, sentence] : describe_origins(screen.text.origins))
      page_ +=
          std::format(R"(<span class="{}">{}</span> )", html::class_of(kind), escaped(sentence));
    if (whole_file) link_to(*whole_file);
    page_ += "</p>\n";
  }

  /// Each file stands once, at the end.
  void link_to(const ShownSource& file) {
    const auto place = std::ranges::find(files_, file) - files_.begin();
    if (place == std::ssize(files_)) files_.push_back(file);
    page_ += std::format(R"(Source: <a href="#file-{}">{}</a>.)", place + 1, escaped(file.title));
  }

  std::string page_;
  std::vector<ShownSource> files_;
};

}  // namespace

std::string lesson_as_html(const Lesson& lesson, const std::vector<PlayedStep>& steps) {
  return PageWriter().write(lesson, steps);
}

}  // namespace warplens::gui
