#include "user_code/plain/likely_mistakes.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "user_code/plain/parameter_roles.hpp"
#include "user_code/source_tokens.hpp"

namespace warplens::plain {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr int default_block_side = 16;

bool has_sequence(Tokens tokens, Words words) {
  return !std::ranges::search(tokens, words, {}, &Token::text).empty();
}

/// All that a kernel may use: the file without its other kernels, and with its macros as code.
std::string text_around(const WrittenFunction& kernel, std::string_view source) {
  std::string text(source);
  for (const WrittenFunction& other : find_functions(source)) {
    if (other.begin == kernel.begin) continue;
    std::replace_if(
        text.begin() + static_cast<ptrdiff_t>(other.begin),
        text.begin() + static_cast<ptrdiff_t>(other.end), [](char c) { return c != '\n'; }, ' ');
  }
  std::ranges::replace(text, '#', ' ');
  return text;
}

/// Of a literal, or of a name that is defined as one. Zero for anything else.
int value_of(const Token& token, Tokens tokens) {
  std::string_view digits = token.text;
  for (const Words definition : {Words{"define", token.text}, Words{token.text, "="}}) {
    const auto found = std::ranges::search(tokens, definition, {}, &Token::text);
    if (!found.empty() && tokens.end() - found.end() > 1 &&
        (found.end()[1].is(";") || found.end()[1].line > found.end()->line))
      digits = found.end()->text;
  }
  int value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

/// The constant by which blockIdx.x is multiplied, or zero.
int fixed_block_width(Tokens tokens) {
  const auto found = std::ranges::search(tokens, Words{"blockIdx", ".", "x"}, {}, &Token::text);
  if (found.empty() || has_token(tokens, "blockDim")) return 0;
  if (tokens.end() - found.end() > 1 && found.end()->is("*"))
    return value_of(found.end()[1], tokens);
  const bool follows = found.begin() - tokens.begin() > 1 && found.begin()[-1].is("*");
  return follows ? value_of(found.begin()[-2], tokens) : 0;
}

/// How the kernel seems to expect another launch than a thread per pixel.
std::vector<std::string> signs_of_another_launch(Tokens tokens) {
  std::vector<std::string> signs;
  if (has_token(tokens, "blockIdx") && !has_sequence(tokens, {"blockIdx", ".", "y"}))
    signs.emplace_back(
        "never uses blockIdx.y, but it is launched with a thread per pixel in a 2-D grid");
  if (has_token(tokens, "blockIdx") && !has_token(tokens, "threadIdx"))
    signs.emplace_back("never uses threadIdx, but each pixel gets a thread, and not a block");
  if (has_sequence(tokens, {"extern", "__shared__"}))
    signs.emplace_back("is launched with no dynamic shared memory for its extern __shared__ array");
  if (const int width = fixed_block_width(tokens); width > 0 && width != default_block_side) {
    signs.push_back(std::format("takes a block to be {0} pixels wide, but by default it is {1}x{1}",
                                width, default_block_side));
    if (width <= 32)
      signs.back() += std::format(", and --block {0} makes it {1}x{1}", width * width, width);
  }
  return signs;
}

/// The names of __constant__ variables that have no initialiser.
std::vector<Token> empty_constants(Tokens tokens) {
  std::vector<Token> names;
  for (auto first = tokens.begin(); first != tokens.end(); ++first) {
    if (!first->is("__constant__")) continue;
    const Tokens declaration(first, std::ranges::find(first, tokens.end(), ";", &Token::text));
    if (has_token(declaration, "=") || has_token(declaration, "{")) continue;
    for (size_t at = 1; at < declaration.size(); ++at) {
      const bool ends_name = at + 1 == declaration.size() || declaration[at + 1].is("[") ||
                             declaration[at + 1].is(",");
      if (ends_name && declaration[at].kind == Token::Kind::word) names.push_back(declaration[at]);
    }
  }
  return names;
}

/// For a control that has no default. Empty if nothing suggests that it was meant otherwise.
std::string doubt_about(const Slot& control, const WrittenParameter& written) {
  const std::string start = std::format("{} is a control that starts at {}", control.name,
                                        to_string(control.parameter().default_value));
  constexpr std::string_view form = "Write its range and default as in /* 0..4 = 1.5 */";
  if (!written.default_value.empty())
    return std::format("{}, since {} is not a plain number. {}", start, written.default_value,
                       form);
  if (control.help.find_first_of("0123456789") != std::string::npos)
    return std::format("{}, since \"{}\" was taken for its description. {}", start, control.help,
                       form);
  if (control.range) return {};
  if (names_a_pitch(control.name)) {
    return start +
           ". Rows are tightly packed, so if it is the distance between rows, remove it and "
           "use the width";
  }
  if (names_channels(control.name)) {
    return start +
           ". Leave it so: an unsigned char or a float holds one grey value per pixel. For "
           "colour, use uchar4 pointers";
  }
  return {};
}

/// Empty unless there was a choice of integers, and their names did not make it.
std::string doubt_about_sides(const Signature& signature) {
  const std::string& width = signature.find(Slot::Role::width)->name;
  const std::string& height = signature.find(Slot::Role::height)->name;
  const bool had_choice = std::ranges::any_of(signature.slots, [](const Slot& slot) {
    return slot.role == Slot::Role::control && slot.type.kind == ParameterType::Kind::integer &&
           !slot.range && !slot.default_value;
  });
  if (!had_choice || (likely_axis(width) == Axis::across && likely_axis(height) == Axis::down))
    return {};
  return std::format(
      "{} gets the picture's width and {} its height. If that is wrong, name the "
      "two that should get them width and height",
      width, height);
}

}  // namespace

std::vector<Diagnostic> likely_mistakes(const Signature& signature, const WrittenFunction& written,
                                        std::string_view source) {
  std::vector<Diagnostic> warnings;
  const auto warn = [&](const std::string& message) {
    if (!message.empty()) warnings.push_back({written.line, false, message});
  };
  for (size_t i = 0; i < signature.slots.size(); ++i) {
    const Slot& slot = signature.slots[i];
    if (slot.role == Slot::Role::control && !slot.default_value)
      warn(doubt_about(slot, written.parameters[i]));
  }
  warn(doubt_about_sides(signature));
  if (signature.is_launcher) return warnings;

  const std::string text = text_around(written, source);
  const std::vector<Token> tokens = tokens_of(text);
  for (const std::string& sign : signs_of_another_launch(tokens)) {
    warn(
        std::format("{} {}. To launch it yourself, define a host function named launch that has "
                    "the same parameters",
                    signature.name, sign));
  }
  const std::string& width = signature.find(Slot::Role::width)->name;
  const std::string& height = signature.find(Slot::Role::height)->name;
  if (std::ranges::count(tokens, height, &Token::text) == 1) {
    warn(
        std::format("{0} never uses {2}, which gets the picture's height. The grid may overhang "
                    "the picture, so a thread must skip its pixel if x >= {1} or y >= {2}",
                    signature.name, width, height));
  }
  for (const Token& name : empty_constants(tokens)) {
    warnings.push_back({name.line, false,
                        std::format("the __constant__ {} is zero, since no host code runs to fill "
                                    "it. Give it its values here, or fill it in a host function "
                                    "named launch",
                                    name.text)});
  }
  return warnings;
}

}  // namespace warplens::plain
