// GitHub's Markdown, parsed by cmark-gfm and turned into a lesson's blocks.
#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <charconv>
#include <mutex>
#include <regex>

#include "classroom/lesson_text.hpp"

// Their own header, cmark-gfm-core-extensions.h, includes a config.h that is not installed.
extern "C" {
void cmark_gfm_core_extensions_ensure_registered();
uint8_t* cmark_gfm_extensions_get_table_alignments(cmark_node* node);
}

namespace warplens {
namespace {

using Document = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

Document parse_markdown(std::string_view text) {
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

std::vector<cmark_node*> children_of(cmark_node* node) {
  std::vector<cmark_node*> children;
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr;
       child = cmark_node_next(child))
    children.push_back(child);
  return children;
}

/// Joins it to the phrase before if they look alike, since a figure may go over a line's end.
void append(std::vector<Phrase>& phrases, Phrase style, Phrase::Kind kind, std::string words) {
  std::ranges::replace(words, '\n', ' ');
  const auto look = [](const Phrase& phrase) {
    return std::tie(phrase.kind, phrase.is_bold, phrase.is_italic, phrase.link);
  };
  style.kind = kind;
  if (kind != Phrase::Kind::words || phrases.empty() || look(phrases.back()) != look(style))
    phrases.push_back(std::move(style));
  phrases.back().words += words;
}

// NOLINTBEGIN(misc-no-recursion): expect_shallow limits the depth.
class MarkdownReader {
 public:
  MarkdownReader(const Field& field, const TextContext& context)
      : field_(&field), context_(&context) {}

  LessonText read() {
    const Document document = parse_markdown(field_->text());
    LessonText blocks = read_blocks(document.get(), 0);
    log_.expect_none();
    return blocks;
  }

 private:
  /// Moves on to the node's first line. Mistakes are looked for from there.
  void arrive_at(cmark_node* node) {
    const std::string& text = field_->text();
    offset_ = 0;
    for (int line = 1; line < cmark_node_get_start_line(node) && offset_ < text.size(); ++line)
      offset_ = std::min(text.find('\n', offset_), text.size() - 1) + 1;
  }

  /// The next place that has these words, or else the place that was reached.
  size_t locate(std::string_view words) {
    const size_t found = field_->text().find(words, offset_);
    if (found == std::string::npos) return offset_;
    offset_ = found + words.size();
    return found;
  }

  void expect_shallow(int depth) const {
    if (depth > 16) field_->refuse_at(offset_, "this text is nested too deeply");
  }

  LessonText read_blocks(cmark_node* parent, int depth) {
    expect_shallow(depth);
    LessonText blocks;
    for (cmark_node* node : children_of(parent)) {
      arrive_at(node);
      const Block block = read_block(node, depth);
      if (block.kind != Block::Kind::paragraph || !block.phrases.empty()) blocks.push_back(block);
      // A picture gets lines of its own, under the paragraph that names it.
      for (Block& picture : std::exchange(pictures_, {})) {
        picture.audience = block.audience;
        picture.choice = block.choice;
        blocks.push_back(std::move(picture));
      }
    }
    return blocks;
  }

  Block read_block(cmark_node* node, int depth) {
    using enum Block::Kind;
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_PARAGRAPH: return read_paragraph(node, paragraph);
      case CMARK_NODE_HEADING: return read_paragraph(node, heading);
      case CMARK_NODE_THEMATIC_BREAK: return {rule};
      case CMARK_NODE_CODE_BLOCK: return read_code(node);
      case CMARK_NODE_HTML_BLOCK: return read_paragraph(node, paragraph);
      case CMARK_NODE_BLOCK_QUOTE: return {quote, {}, read_blocks(node, depth + 1)};
      case CMARK_NODE_ITEM: return {item, {}, read_blocks(node, depth + 1)};
      case CMARK_NODE_LIST: {
        Block block{list, {}, read_blocks(node, depth + 1)};
        if (cmark_node_get_list_type(node) == CMARK_ORDERED_LIST)
          block.first_number = cmark_node_get_list_start(node);
        return block;
      }
      default: return read_table(node);  // The one extension that is attached.
    }
  }

  /// One that is never closed stays, so that no text is lost.
  static std::string without_comments(std::string html) {
    for (size_t start = 0; (start = html.find("<!--", start)) != std::string::npos;) {
      const size_t end = html.find("-->", start);
      if (end == std::string::npos) break;
      html.erase(start, end + 3 - start);
    }
    return html;
  }

  static Block read_code(cmark_node* node) {
    const std::string_view code = cmark_node_get_literal(node);
    const std::string language = lowercase(cmark_node_get_fence_info(node));
    constexpr std::array languages{"cuda", "cu", "cpp", "c++", "c"};
    return {.kind = Block::Kind::code,
            .phrases = {{Phrase::Kind::code,
                         std::string(code.substr(0, code.find_last_not_of(blanks) + 1))}},
            .is_cuda = std::ranges::count(languages, language) > 0};
  }

  Block read_table(cmark_node* node) {
    Block table{Block::Kind::table};
    const uint8_t* alignments = cmark_gfm_extensions_get_table_alignments(node);
    for (cmark_node* row : children_of(node)) {
      std::vector<Block>& cells = table.children.emplace_back(Block{Block::Kind::row}).children;
      for (cmark_node* cell : children_of(row)) {
        const uint8_t alignment = alignments[cells.size()];
        cells.push_back({.phrases = with_figures(read_phrases(cell))});
        if (alignment == 'c') cells.back().alignment = Block::Alignment::centre;
        if (alignment == 'r') cells.back().alignment = Block::Alignment::right;
      }
    }
    return table;
  }

  Block read_paragraph(cmark_node* node, Block::Kind kind) {
    Block block{kind, read_phrases(node)};
    if (!block.phrases.empty() && block.phrases[0].kind == Phrase::Kind::words) {
      std::string_view start = block.phrases[0].words;
      block.audience = take_audience(start);
      log_.attempt([&] { block.choice = take_choice(start); });
      block.phrases[0].words = std::string(start);
    }
    block.phrases = with_figures(block.phrases);
    return block;
  }

  /// Takes "[choice 2]" from the start of a paragraph.
  std::optional<size_t> take_choice(std::string_view& paragraph) const {
    constexpr std::string_view mark = "[choice ";
    static const std::regex nearly_a_mark(R"(^\[(no.?gpu|gpus?|cho\w* ?\d*)\])", std::regex::icase);
    if (!paragraph.starts_with(mark)) {
      if (const std::string start(paragraph.substr(0, 20)); std::regex_search(start, nearly_a_mark))
        field_->refuse_at(offset_, "a paragraph may begin with [gpu], [no gpu] or [choice N]");
      return {};
    }
    size_t number = 0;
    const char* end = std::from_chars(paragraph.begin() + mark.size(), paragraph.end(), number).ptr;
    if (number < 1 || number > context_->choices || end == paragraph.end() || *end != ']') {
      field_->refuse_at(offset_,
                        "[choice N] belongs in the answer of a question that has 'right', where N "
                        "is the number of one of its choices");
    }
    paragraph = {end + 1, paragraph.end()};
    if (paragraph.starts_with(' ')) paragraph.remove_prefix(1);
    return number - 1;
  }

  std::vector<Phrase> read_phrases(cmark_node* node) {
    std::vector<Phrase> phrases;
    add_phrases(node, {}, 0, phrases);
    return phrases;
  }

  void add_phrases(cmark_node* node, Phrase style, int depth, std::vector<Phrase>& phrases) {
    using enum Phrase::Kind;
    expect_shallow(depth);
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_HTML_BLOCK:  // HTML is not obeyed, so vector<int> stays as it is written.
      case CMARK_NODE_HTML_INLINE:
        if (const std::string html = without_comments(cmark_node_get_literal(node));
            !trimmed(html).empty())
          append(phrases, style, words, html);
        break;
      case CMARK_NODE_TEXT: append(phrases, style, words, cmark_node_get_literal(node)); break;
      case CMARK_NODE_CODE: append(phrases, style, code, cmark_node_get_literal(node)); break;
      case CMARK_NODE_SOFTBREAK: append(phrases, style, words, " "); break;
      case CMARK_NODE_LINEBREAK: append(phrases, style, line_break, ""); break;
      case CMARK_NODE_EMPH: style.is_italic = true; break;
      case CMARK_NODE_STRONG: style.is_bold = true; break;
      case CMARK_NODE_LINK: style.link = cmark_node_get_url(node); break;
      case CMARK_NODE_IMAGE: add_picture(node, depth); return;
      default: break;
    }
    for (cmark_node* child : children_of(node)) add_phrases(child, style, depth + 1, phrases);
  }

  void add_picture(cmark_node* node, int depth) {
    Block block{Block::Kind::picture};
    for (cmark_node* child : children_of(node)) add_phrases(child, {}, depth + 1, block.phrases);
    const std::string name = cmark_node_get_url(node);
    log_.attempt([&] {
      try {
        block.picture = context_->load_picture(name);
      } catch (const Error& error) {
        field_->refuse_at(std::min(field_->text().find(name, offset_), field_->text().size()),
                          error.what());
      }
    });
    pictures_.push_back(std::move(block));
  }

  std::vector<Phrase> with_figures(const std::vector<Phrase>& phrases) {
    std::vector<Phrase> split;
    for (const Phrase& phrase : phrases) {
      if (phrase.kind != Phrase::Kind::words) {
        if (phrase.words.find('{') != std::string::npos) locate(phrase.words);  // It is no figure.
        split.push_back(phrase);
        continue;
      }
      Phrase style = phrase;
      style.words.clear();
      for (std::string_view rest = phrase.words; !rest.empty();) {
        const bool is_escaped = rest.starts_with("{{") || rest.starts_with("}}");
        if (rest.starts_with('{') && !is_escaped) {
          log_.attempt([&] { split.push_back(take_figure(rest)); });
          continue;
        }
        const std::string_view words = rest.substr(0, is_escaped ? 1 : rest.find_first_of("{}", 1));
        append(split, style, Phrase::Kind::words, std::string(words));
        rest.remove_prefix(is_escaped ? 2 : words.size());
      }
    }
    return split;
  }

  Phrase take_figure(std::string_view& rest) {
    const size_t offset = locate(rest.substr(0, rest.find_first_of(" }")));
    const size_t end = rest.find('}');
    const std::string_view inside = rest.substr(1, end - 1);
    rest.remove_prefix(end == std::string_view::npos ? 1 : end + 1);
    if (end == std::string_view::npos)
      field_->refuse_at(offset, "this { has no } to close it; write {{ for the brace itself");
    return read_figure(inside, *field_, offset, *context_);
  }

  const Field* field_;
  const TextContext* context_;
  MistakeLog log_;
  size_t offset_ = 0;
  std::vector<Block> pictures_;  ///< Those of the block that is being read.
};
// NOLINTEND(misc-no-recursion)

}  // namespace

LessonText read_markdown(const Field& field, const TextContext& context) {
  return MarkdownReader(field, context).read();
}

}  // namespace warplens
