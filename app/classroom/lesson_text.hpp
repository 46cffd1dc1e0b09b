// A lesson's text as a tree of blocks, in which {braces} have become figures.
#pragma once

#include <functional>

#include "classroom/figure.hpp"
#include "toml/field.hpp"

namespace warplens {

struct Phrase {
  enum class Kind : uint8_t { words, code, figure, line_break };

  Kind kind = Kind::words;
  std::string words = {};
  bool is_bold = false;
  bool is_italic = false;
  std::string link = {};
  std::shared_ptr<const Figure> figure = {};
  FigureValue value = {};  ///< It is filled in when the text is shown.
};

// NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth.
struct Block {
  /// A list holds items. A table holds rows of paragraphs, and its first row is its heading.
  enum class Kind : uint8_t {
    paragraph,
    heading,
    code,
    picture,
    rule,
    quote,
    list,
    item,
    table,
    row
  };
  enum class Audience : uint8_t { all, with_gpu, without_gpu };
  enum class Alignment : uint8_t { left, centre, right };

  Kind kind = Kind::paragraph;
  /// Code is one phrase, with its line breaks. A picture's phrases describe it.
  std::vector<Phrase> phrases = {};
  std::vector<Block> children = {};
  Audience audience = Audience::all;
  std::optional<size_t> choice = {};      ///< It is shown only if this is the right choice.
  std::optional<int> first_number = {};   ///< Of a numbered list.
  Alignment alignment = Alignment::left;  ///< Of a table's cell.
  bool is_cuda = false;                   ///< Such code is coloured.
  Image picture = {};

  [[nodiscard]] bool is_for(Device device) const {
    return audience == Audience::all || (audience == Audience::with_gpu) == device.is_gpu();
  }
};

using LessonText = std::vector<Block>;

/// What a text may refer to.
struct TextContext {
  /// What figures are of. It has no operation where nothing runs.
  Step running;
  /// Whether that is only because of a mistake, which is reported already.
  bool has_broken_chain = false;
  size_t choices = 0;
  /// Reads the picture of this name. Throws Error.
  std::function<Image(const std::string&)> load_picture = {};
};

/// These throw a Mistake, or Mistakes.
LessonText read_markdown(const Field& field, const TextContext& context);
LessonText read_format_1_text(const Field& field, const TextContext& context);

// For those two.

/// `offset` is where the figure stands in the field's text.
Phrase read_figure(std::string_view inside, const Field& field, size_t offset,
                   const TextContext& context);
/// Takes "[gpu]" or "[no gpu]" from the start of a paragraph.
Block::Audience take_audience(std::string_view& paragraph);

}  // namespace warplens
