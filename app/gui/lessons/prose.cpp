#include "gui/lessons/prose.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

#include "gui/pages/listing.hpp"
#include "gui/pages/pages.hpp"
#include "gui/widgets/drawing.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

using Weight = FontScope::Weight;

struct Piece {
  std::string text;
  Weight weight = Weight::regular;
  ImVec4 colour;
  float size = 0;

  [[nodiscard]] float width() const {
    const FontScope font(size, weight);
    return width_of(text);
  }
};

/// What stays on one line.
struct Word {
  std::vector<Piece> pieces;
  bool starts_line = false;

  [[nodiscard]] float width() const {
    float sum = 0;
    for (const Piece& piece : pieces) sum += piece.width();
    return sum;
  }
};

// The fixed-width letters are wide, and look larger than the others at the same size.
float code_size(float font_size) { return std::round(0.9F * font_size); }

Piece piece_of(const Phrase& phrase, const ProseStyle& style) {
  Piece piece{phrase.words, style.weight, colours::text, style.font_size};
  if (phrase.is_italic) piece.weight = Weight::italic;
  if (phrase.is_bold) piece.weight = Weight::bold;
  if (phrase.kind == Phrase::Kind::code)
    return {phrase.words, Weight::fixed_width, colours::text, code_size(style.font_size)};
  if (phrase.kind != Phrase::Kind::figure) return piece;
  const std::optional<Origin::Kind> origin = origin_of(phrase.value);
  ImVec4 colour = origin ? colour_of(*origin) : colours::text;
  if (phrase.value.state == FigureValue::State::waiting) colour = colours::dim;
  if (phrase.value.state == FigureValue::State::failed) colour = colours::bad;
  return {figure_as_text(phrase), Weight::bold, colour,
          std::round(style.font_size * style.figure_scale)};
}

/// Breaks a word that is wider than a line, such as a path or a sentence in Chinese.
void break_long_words(std::vector<Word>& words, float width) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].width() <= width) continue;
    Word rest{std::exchange(words[i].pieces, {})};
    float room = width;
    while (rest.pieces.size() > 1 && rest.pieces[0].width() <= room) {
      room -= rest.pieces[0].width();
      words[i].pieces.push_back(rest.pieces[0]);
      rest.pieces.erase(rest.pieces.begin());
    }
    Piece head = rest.pieces[0];
    const FontScope font(head.size, head.weight);
    const char* begin = head.text.data();
    const char* end = ImGui::GetFont()->CalcWordWrapPosition(ImGui::GetFontSize(), begin,
                                                             begin + head.text.size(), room);
    const size_t length = end - begin;
    head.text.resize(length);
    words[i].pieces.push_back(head);
    rest.pieces[0].text.erase(0, length);
    if (length > 0 && rest.width() > 0)
      words.insert(words.begin() + static_cast<ptrdiff_t>(i) + 1, rest);
  }
}

std::vector<Word> words_of(const std::vector<Phrase>& phrases, const ProseStyle& style) {
  std::vector<Word> words(1);
  for (const Phrase& phrase : phrases) {
    const Piece whole = piece_of(phrase, style);
    if (phrase.kind == Phrase::Kind::line_break) {
      words.push_back({{}, true});
    } else if (phrase.kind == Phrase::Kind::figure && !phrase.value.origins.empty()) {
      words.back().pieces.push_back(whole);  // A number stays with its unit.
    } else {
      bool is_first = true;
      for (const auto part : whole.text | std::views::split(' ')) {
        if (!std::exchange(is_first, false) && !words.back().pieces.empty()) words.emplace_back();
        if (!part.empty())
          words.back().pieces.push_back(
              {{part.begin(), part.end()}, whole.weight, whole.colour, whole.size});
      }
    }
  }
  return words;
}

/// Each function lays out from a corner, and returns the height. Without pictures it only measures.
// NOLINTBEGIN(misc-no-recursion): the reader limits the depth.
class Typesetter {
 public:
  explicit Typesetter(LessonPictures* pictures) : pictures_(pictures) {}

  float set_blocks(const LessonText& blocks, const ProseStyle& style, ImVec2 corner,
                   float gap_in_lines = 0.5F) const {
    float height = 0;
    for (const Block& block : blocks) {
      if (&block != blocks.data()) height += std::round(line_of(style.font_size) * gap_in_lines);
      height += set_block(block, style, corner + ImVec2(0, height));
    }
    return height;
  }

 private:
  static float line_of(float font_size) { return std::round(scaled(font_size * 1.08F)); }

  static float space_of(const ProseStyle& style) {
    return Piece{" ", Weight::regular, {}, style.font_size}.width();
  }

  static float unwrapped_width(const Block& cell, const ProseStyle& style) {
    float width = 0;
    for (const Word& word : words_of(cell.phrases, style)) width += word.width() + space_of(style);
    return width;
  }

  void fill(ImVec2 corner, ImVec2 size, ImVec4 colour) const {
    if (pictures_ == nullptr) return;
    fill_rectangle({corner, corner + size}, colour, 3);
  }

  /// `line` is the size of the line's largest type. Smaller type shares its baseline.
  void put(const Piece& piece, ImVec2 pen, float line) const {
    if (pictures_ == nullptr) return;
    const FontScope font(piece.size, piece.weight);
    text_at(pen + ImVec2(0, line_of(line) / 2 + scaled(0.27F * (line - piece.size))), {0, 0.5F},
            piece.text, piece.colour);
  }

  float set_block(const Block& block, ProseStyle style, ImVec2 corner) const {
    using enum Block::Kind;
    switch (block.kind) {
      case heading: style.weight = Weight::bold; return set_words(block, style, corner);
      case code: return set_code(block, style, corner);
      case picture: return set_picture(block, style, corner);
      case list: return set_list(block, style, corner);
      case table: return set_table(block, style, corner);
      case rule: fill(corner, {style.width, scaled(2)}, colours::line); return scaled(2);
      case quote: {
        style.width -= scaled(14);
        const float height = set_blocks(block.children, style, corner + ImVec2(scaled(14), 0));
        fill(corner, {scaled(4), height}, colours::slate);
        return height;
      }
      default: return set_words(block, style, corner);
    }
  }

  float set_words(const Block& block, const ProseStyle& style, ImVec2 corner) const {
    std::vector<Word> words = words_of(block.phrases, style);
    break_long_words(words, std::max(style.width, scaled(3 * style.font_size)));
    const float space = space_of(style);
    float height = 0;
    for (auto first = words.begin(); first != words.end();) {
      float width = first->width();
      auto end = first + 1;
      for (; end != words.end() && !end->starts_line && width + space + end->width() <= style.width;
           ++end)
        width += space + end->width();
      float line = style.font_size;
      for (const Word& word : std::span(first, end)) {
        for (const Piece& piece : word.pieces) line = std::max(line, piece.size);
      }
      const float share = static_cast<float>(block.alignment) / 2;
      ImVec2 pen = corner + ImVec2((style.width - width) * share, height);
      for (; first != end; ++first, pen.x += space) {
        for (const Piece& piece : first->pieces) {
          put(piece, pen, line);
          pen.x += piece.width();
        }
      }
      height += line_of(line);
    }
    return height;
  }

  /// Code is shrunk to fit, and wrapped once that would make it too small to read.
  [[nodiscard]] float set_code(const Block& block, const ProseStyle& style, ImVec2 corner) const {
    constexpr float smallest = 14;
    const std::vector<std::string_view> lines = lines_of(block.phrases.at(0).words);
    const float padding = scaled(6);
    float size = code_size(style.font_size);
    const auto letter = [&] {
      return Piece{std::string(100, ' '), Weight::fixed_width, {}, size}.width() / 100;
    };
    const auto columns = [&] {
      return static_cast<size_t>(std::max((style.width - 2 * padding) / letter(), 8.0F));
    };
    const auto is_too_long = [&](std::string_view line) { return line.size() > columns(); };
    while (size > smallest && std::ranges::any_of(lines, is_too_long)) --size;
    std::vector<CodeRow> rows;
    for (const std::string_view line : lines)
      std::ranges::copy(wrap_line(line, columns()), std::back_inserter(rows));

    const float height = line_of(size) * static_cast<float>(rows.size()) + 2 * padding;
    fill(corner, {style.width, height}, colours::canvas);
    ImVec2 pen = corner + ImVec2(padding, padding);
    for (const CodeRow& row : rows) {
      for (const CodePiece& part :
           block.is_cuda ? colour_line(row.text) : std::vector{CodePiece{row.text}}) {
        const auto column = static_cast<float>(row.indent + (part.text.data() - row.text.data()));
        put({std::string(part.text), Weight::fixed_width, ink_of(part.kind), size},
            pen + ImVec2(letter() * column, 0), size);
      }
      pen.y += line_of(size);
    }
    return height;
  }

  [[nodiscard]] float set_picture(const Block& block, const ProseStyle& style,
                                  ImVec2 corner) const {
    if (block.picture.empty()) return 0;
    // It shrinks with the type, so that the step can be made to fit.
    const ImVec2 room(style.width, std::min(style.tallest_picture, 12 * line_of(style.font_size)));
    const ImVec2 size = fitted_size(block.picture.size(), room);
    if (pictures_ != nullptr)
      pictures_->draw(block.picture, corner + ImVec2((room.x - size.x) / 2, 0), size);
    return size.y;
  }

  float set_list(const Block& list, ProseStyle style, ImVec2 corner) const {
    const auto marker_of = [&](size_t i) {
      const std::string marker =
          list.first_number ? std::format("{}. ", *list.first_number + i) : "•  ";
      return Piece{marker, Weight::regular, colours::dim, style.font_size};
    };
    const float indent = marker_of(list.children.size() - 1).width() + scaled(2);
    style.width -= indent;
    float height = 0;
    for (size_t i = 0; i < list.children.size(); ++i) {
      if (i > 0) height += std::round(line_of(style.font_size) / 5);
      put(marker_of(i), corner + ImVec2(0, height), style.font_size);
      height += set_blocks(list.children[i].children, style, corner + ImVec2(indent, height), 0.2F);
    }
    return height;
  }

  /// Each column gets the width that it wants, and the widest give way if that is too much.
  static std::vector<float> column_widths(const Block& table, ProseStyle style, float gap) {
    std::vector<float> widths(table.children.at(0).children.size());
    for (const Block& row : table.children) {
      style.weight = &row == table.children.data() ? Weight::bold : Weight::regular;
      for (size_t i = 0; i < widths.size(); ++i)
        widths[i] = std::max(widths[i], unwrapped_width(row.children.at(i), style));
    }
    std::vector<float> rising = widths;
    std::ranges::sort(rising);
    float room = style.width - gap * static_cast<float>(widths.size() - 1);
    float widest = room;
    for (size_t i = 0; i < rising.size(); ++i) {
      widest = room / static_cast<float>(rising.size() - i);
      if (rising[i] > widest) break;
      room -= rising[i];
    }
    for (float& width : widths) width = std::min(width, widest);
    return widths;
  }

  float set_table(const Block& table, ProseStyle style, ImVec2 corner) const {
    const float gap = scaled(style.font_size / 2);
    const std::vector<float> widths = column_widths(table, style, gap);
    const float whole =
        std::reduce(widths.begin(), widths.end(), -gap) + gap * static_cast<float>(widths.size());
    float height = 0;
    for (const Block& row : table.children) {
      const bool is_heading = &row == table.children.data();
      style.weight = is_heading ? Weight::bold : Weight::regular;
      float row_height = 0;
      ImVec2 pen = corner + ImVec2(0, height + scaled(2));
      for (size_t i = 0; i < widths.size(); pen.x += widths[i++] + gap) {
        style.width = widths[i];
        row_height = std::max(row_height, set_words(row.children.at(i), style, pen));
      }
      height += row_height + scaled(5);
      fill(corner + ImVec2(0, height - 1), {whole, 1}, is_heading ? colours::slate : colours::line);
    }
    return height;
  }

  LessonPictures* pictures_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

void LessonPictures::draw(const Image& picture, ImVec2 corner, ImVec2 size) {
  const auto [place, is_new] = textures_.try_emplace(picture.id());
  if (is_new) {
    place->second.load(picture);
    glGenerateMipmap(GL_TEXTURE_2D);  // It is often shown far below its own size.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{place->second.name()}, corner, corner + size);
  landmarks()["lesson/picture"] = {corner, corner + size};
}

float height_of_prose(const LessonText& text, const ProseStyle& style) {
  return Typesetter(nullptr).set_blocks(text, style, {});
}

void draw_prose(const LessonText& text, const ProseStyle& style, LessonPictures& pictures) {
  if (text.empty()) return;
  ImGui::Dummy(
      {style.width, Typesetter(&pictures).set_blocks(text, style, ImGui::GetCursorScreenPos())});
}

ImVec2 fitted_size(Size picture, ImVec2 room) {
  const ImVec2 size(picture.width, picture.height);
  return size * std::min(room.x / size.x, room.y / size.y);
}

}  // namespace warplens::gui
