#include "export/html.hpp"

#include <nettle/base64.h>

#include <array>
#include <format>

#include "gui/state/step_text.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui::html {
namespace {

std::string base64_of(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '=');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  return text;
}

/// Any other scheme could run code in the reader's browser.
bool is_safe_link(const std::string& link) {
  const std::string lower = lowercase(link);
  return lower.starts_with("https://") || lower.starts_with("http://") ||
         lower.starts_with("mailto:");
}

std::string of_phrase(const Phrase& phrase) {
  if (phrase.kind == Phrase::Kind::line_break) return "<br>";
  if (phrase.kind == Phrase::Kind::figure) {
    const std::optional<Origin::Kind> origin = origin_of(phrase.value);
    return std::format(R"(<b class="{}">{}</b>)", origin ? class_of(*origin) : "",
                       escaped(figure_as_text(phrase)));
  }
  std::string text = escaped(phrase.words);
  if (phrase.kind == Phrase::Kind::code) text = "<code>" + text + "</code>";
  if (phrase.is_italic) text = "<em>" + text + "</em>";
  if (phrase.is_bold) text = "<strong>" + text + "</strong>";
  if (is_safe_link(phrase.link))
    text = std::format(R"(<a href="{}">{}</a>)", escaped(phrase.link), text);
  return text;
}

std::string coloured(std::string_view line) {
  constexpr std::array classes{"", "keyword", "cuda", "number", "comment"};
  std::string text;
  for (const CodePiece& piece : colour_line(line)) {
    text += piece.kind == CodePiece::Kind::plain
                ? escaped(piece.text)
                : std::format(R"(<span class="{}">{}</span>)",
                              classes.at(static_cast<size_t>(piece.kind)), escaped(piece.text));
  }
  return text;
}

std::string of_table(const Block& table) {
  constexpr std::array alignments{"left", "center", "right"};
  std::string text = R"(<div class="scrolls"><table>)";
  for (const Block& row : table.children) {
    text += "<tr>";
    for (const Block& cell : row.children) {
      text += std::format(
          R"(<{0} style="text-align:{1}">{2}</{0}>)", &row == table.children.data() ? "th" : "td",
          alignments.at(static_cast<size_t>(cell.alignment)), of_phrases(cell.phrases));
    }
    text += "</tr>";
  }
  return text + "</table></div>";
}

// NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth.
std::string of_block(const Block& block) {
  using enum Block::Kind;
  std::string text;
  switch (block.kind) {
    case heading: return "<h3>" + of_phrases(block.phrases) + "</h3>";
    case rule: return "<hr>";
    case quote: return "<blockquote>" + of_text(block.children) + "</blockquote>";
    case item: return "<li>" + of_text(block.children) + "</li>";
    case table: return of_table(block);
    case list:
      return block.first_number ? std::format(R"(<ol start="{}">{}</ol>)", *block.first_number,
                                              of_text(block.children))
                                : "<ul>" + of_text(block.children) + "</ul>";
    case picture:
      for (const Phrase& phrase : block.phrases) text += phrase.words;
      return of_picture(block.picture, text);
    case code:
      for (const std::string_view line : lines_of(block.phrases.at(0).words))
        text += (block.is_cuda ? coloured(line) : escaped(line)) + '\n';
      return "<pre>\n" + text + "</pre>";
    default: return "<p>" + of_phrases(block.phrases) + "</p>";
  }
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

std::string of_phrases(const std::vector<Phrase>& phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) text += of_phrase(phrase);
  return text;
}

// NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth.
std::string of_text(const LessonText& text) {
  std::string blocks;
  for (const Block& block : text) blocks += of_block(block) + '\n';
  return blocks;
}

std::string of_code(const std::vector<CodeLine>& lines, const std::string& find) {
  constexpr std::array changes{"", " added", " removed", " differs"};
  std::string text = R"(<div class="listing">)";
  for (const CodeLine& line : lines) {
    const bool is_found = !find.empty() && line.text.find(find) != std::string::npos;
    // The number is drawn by the style sheet, so that it is not copied with the code.
    text += std::format(R"(<div class="line{}{}" data-number="{}">{}</div>)",
                        changes.at(static_cast<size_t>(line.change)), is_found ? " found" : "",
                        line.number > 0 ? std::to_string(line.number) : "",
                        line.text.empty() ? "<br>" : coloured(line.text));
  }
  return text + "</div>\n";
}

std::string of_picture(const Image& picture, std::string_view description) {
  // A chart is small and sharp as a PNG, and a photograph is not.
  constexpr size_t largest_png = 200'000;
  std::string bytes = encode_image("view.png", picture).bytes;
  const bool is_photograph = bytes.size() > largest_png;
  if (is_photograph) bytes = encode_image("view.jpg", picture, {.quality = 88}).bytes;
  return std::format(R"(<img alt="{}" width="{}" height="{}" src="data:image/{};base64,{}">)",
                     escaped(description), picture.size().width, picture.size().height,
                     is_photograph ? "jpeg" : "png", base64_of(bytes));
}

const char* class_of(Origin::Kind kind) {
  return std::array{"measured", "recorded", "simulated", "predicted"}.at(static_cast<size_t>(kind));
}

}  // namespace warplens::gui::html
