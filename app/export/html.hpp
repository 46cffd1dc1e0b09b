// The parts of an exported page. Whatever text these are given stays text.
#pragma once

#include "gui/pages/shown_source.hpp"

namespace warplens::gui::html {

std::string escaped(std::string_view text);

std::string of_phrases(const std::vector<Phrase>& phrases);
/// Its figures have been filled in.
std::string of_text(const LessonText& text);
/// Lines that hold `find` are marked.
std::string of_code(const std::vector<CodeLine>& lines, const std::string& find = {});
/// The picture's bytes are in it.
std::string of_picture(const Image& picture, std::string_view description);

/// As the style sheet calls it.
const char* class_of(Origin::Kind kind);

}  // namespace warplens::gui::html
