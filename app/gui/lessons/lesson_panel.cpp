#include "gui/lessons/lesson_panel.hpp"

#include <algorithm>
#include <format>

#include "gui/pages/listing.hpp"
#include "gui/pages/pages.hpp"
#include "gui/pages/shown_source.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

using Shape = LessonPanel::Shape;

constexpr float origin_size = 15;

/// Things that stand under one another, in type of one size.
struct TextColumn {
  const LessonText* headline = nullptr;
  const LessonText* text = nullptr;
  const StepText* asked = nullptr;  ///< For its question and choices.
  const LessonText* answer = nullptr;
};

float choice_height(const std::string& choice, float font_size, float width) {
  const FontScope font(font_size);
  return ImGui::CalcTextSize(choice.c_str(), nullptr, false, width - scaled(40)).y + scaled(6);
}

void draw_choices(const StepText& text, Classroom& classroom, float font_size, float width) {
  const FontScope font(font_size);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(3));
  for (size_t i = 0; i < text.choices.size(); ++i) {
    const std::string name = std::format("choice/{}", i + 1);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(width, choice_height(text.choices[i], font_size, width));
    if (ImGui::InvisibleButton(name.c_str(), size) && classroom.is_asking()) classroom.guess = i;
    explain(name, "Click to note the class's prediction, before revealing");
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    fill_rectangle({corner, corner + size},
                   classroom.guess == i ? colours::selected : colours::control, 4);
    const bool is_right = text.right == i;
    if (is_right) {
      mark("right " + name);
      drawing.AddRect(corner, corner + size, ImGui::GetColorU32(colours::good), scaled(4), 0,
                      scaled(2));
    }
    text_at(corner + ImVec2(scaled(17), size.y / 2), {0.5F, 0.5F},
            is_right ? "✓" : std::string(1, static_cast<char>('A' + i)),
            is_right ? colours::good : colours::dim);
    drawing.AddText(nullptr, 0, corner + ImVec2(scaled(34), scaled(3)),
                    ImGui::GetColorU32(text.right && !is_right ? colours::dim : colours::text),
                    text.choices[i].c_str(), nullptr, width - scaled(40));
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

/// Returns its height, and draws it if it is given a classroom and pictures.
float set_column(const TextColumn& column, ProseStyle style, Classroom* classroom = nullptr,
                 LessonPictures* pictures = nullptr) {
  float height = 0;
  const auto set = [&](const LessonText* text, FontScope::Weight weight, float figure_scale = 1) {
    if (text == nullptr || text->empty()) return;
    style.weight = weight;
    style.figure_scale = figure_scale;
    if (height > 0 && pictures != nullptr) ImGui::Spacing();
    height += height_of_prose(*text, style) + (height > 0 ? scaled(12) : 0);
    if (pictures != nullptr) draw_prose(*text, style, *pictures);
  };
  using enum FontScope::Weight;
  set(column.text, regular);
  if (column.asked != nullptr) {
    set(&column.asked->question, bold);
    for (const std::string& choice : column.asked->choices)
      height += choice_height(choice, style.font_size, style.width) + scaled(4);
    if (classroom != nullptr) draw_choices(*column.asked, *classroom, style.font_size, style.width);
  }
  set(column.headline, regular, 2.2F);
  set(column.answer, regular);
  return height + scaled(4);
}

std::vector<TextColumn> columns_of(const StepText& text, Shape shape) {
  if (shape != Shape::band || text.question.empty())
    return {{&text.headline, &text.text, &text, &text.answer}};
  if (text.answer.empty()) return {{&text.headline, &text.text}, {.asked = &text}};
  return {{.asked = &text}, {.headline = &text.headline, .answer = &text.answer}};
}

/// The largest at which all of it fits, down to a size below which it scrolls instead.
ProseStyle fitting_style(const std::vector<TextColumn>& columns, ImVec2 room, Shape shape) {
  constexpr float smallest = 16;
  ProseStyle style{.font_size = std::array{26.0F, 23.0F, 34.0F}.at(static_cast<size_t>(shape)),
                   .width = room.x,
                   .tallest_picture = room.y * 0.7F};
  const auto fits = [&](const TextColumn& column) { return set_column(column, style) <= room.y; };
  while (style.font_size > smallest && !std::ranges::all_of(columns, fits)) --style.font_size;
  return style;
}

/// Where the figures are from, and why any is missing.
std::vector<std::pair<std::string, ImVec4>> footnotes_of(const StepText& text) {
  std::vector<std::pair<std::string, ImVec4>> notes;
  for (const auto& [kind, sentence] : describe_origins(text.origins))
    notes.emplace_back(sentence, colour_of(kind));
  for (const std::string& failure : text.failures)
    notes.emplace_back("A figure is unknown: " + failure + '.', colours::bad);
  return notes;
}

float height_of_footnotes(const StepText& text, Shape shape) {
  const FontScope font(origin_size);
  float height = 0;
  for (const auto& [words, colour] : footnotes_of(text)) {
    if (shape == Shape::band) return ImGui::GetTextLineHeightWithSpacing();
    height +=
        ImGui::CalcTextSize(words.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
        scaled(1);
  }
  return height + scaled(5);
}

void draw_footnotes(const StepText& text, Shape shape) {
  const FontScope font(origin_size);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(1));
  for (const auto& [words, colour] : footnotes_of(text)) {
    wrapped_text(words, colour);
    if (shape == Shape::band) ImGui::SameLine();
  }
  if (shape == Shape::band) ImGui::NewLine();
  ImGui::PopStyleVar();
}

void draw_step_list(Classroom& classroom) {
  if (!ImGui::BeginPopup("steps")) return;
  ImGui::Dummy({scaled(340), 0});
  const std::vector<LessonStep>& steps = classroom.lesson()->steps;
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string name = std::format("step/{}", i + 1);
    if (row(name.c_str(), std::format("{}. {}", i + 1, steps[i].title), i == classroom.index()))
      classroom.go_to(i);
    explain(name, "Go to this step");
  }
  ImGui::EndPopup();
}

void draw_step_buttons(Classroom& classroom) {
  if (button("‹ Back", "lesson/back", "The step before (←, or a clicker)",
             classroom.has_previous()))
    classroom.previous();
  ImGui::SameLine();
  const size_t count = classroom.lesson()->steps.size();
  if (button(std::format("{} of {}###place", classroom.index() + 1, count).c_str(), "lesson/steps",
             "Choose a step"))
    ImGui::OpenPopup("steps");
  draw_step_list(classroom);
  ImGui::SameLine();
  const char* label = classroom.has_next() ? "Next ›###next" : "The end###next";
  if (classroom.is_asking())
    label = classroom.step().exercise ? "A solution ›###next" : "Reveal ›###next";
  ImGui::BeginDisabled(!classroom.has_next());
  if (toggle_button(label, true, std::min(ImGui::GetContentRegionAvail().x, scaled(200))))
    classroom.next();
  ImGui::EndDisabled();
  explain("lesson/next", "Reveal the answer, or go on (→, or a clicker)");
}

/// At the right end of the line. Returns whether the lesson is to be closed.
bool draw_lesson_buttons(Classroom& classroom, Appearance& appearance, bool hides_details) {
  const FontScope font(FontScope::small);
  if (hides_details) {
    same_line_from_right(width_of_buttons({"More"}));
    if (button("More", "lesson/more", "Show the tabs, the controls and the details (M)"))
      appearance.shows_details = true;
    return false;
  }
  same_line_from_right(width_of_buttons({"Notes", "Controls", "×"}));
  if (toggle_button("Notes", appearance.shows_notes))
    appearance.shows_notes = !appearance.shows_notes;
  explain("lesson/notes", "The speaker's notes, the next step and a clock, in a second window (O)");
  ImGui::SameLine();
  if (toggle_button("Controls", classroom.shows_controls))
    classroom.shows_controls = !classroom.shows_controls;
  explain("lesson/controls", "Try something else; the next step puts the lesson's scene back (E)");
  ImGui::SameLine();
  return button("×", "lesson/close", "Close the lesson, and keep what is on screen");
}

void draw_lesson_title(const Lesson& lesson, bool hides_details) {
  const FontScope font(FontScope::small);
  const float buttons =
      hides_details ? width_of_buttons({"More"}) : width_of_buttons({"Notes", "Controls", "×"});
  ImGui::AlignTextToFramePadding();
  text(shortened(lesson.title, ImGui::GetContentRegionAvail().x - buttons - scaled(8)),
       colours::dim);
  explain("lesson/title", lesson.title + ". " + lesson.summary);
}

}  // namespace

void answer_lesson_keys(Classroom& classroom, bool is_presenting) {
  const auto any_pressed = [](auto... keys) { return (key_pressed(keys) || ...); };
  // A lecturer's clicker goes on working after a click in the editor.
  const auto clicked = [&](ImGuiKey key) {
    return is_presenting ? chord_pressed(key) : key_pressed(key);
  };
  if (any_pressed(ImGuiKey_LeftArrow, ImGuiKey_UpArrow) || clicked(ImGuiKey_PageUp))
    classroom.previous();
  if (any_pressed(ImGuiKey_RightArrow, ImGuiKey_DownArrow) || clicked(ImGuiKey_PageDown))
    classroom.next();
  if (key_pressed(ImGuiKey_Home)) classroom.go_to(0);
  if (key_pressed(ImGuiKey_End)) classroom.go_to(classroom.lesson()->steps.size() - 1);
}

void LessonPanel::compose(Classroom& classroom, const FigureSources& sources) {
  if (std::exchange(lesson_, classroom.lesson()) != classroom.lesson()) pictures_ = {};
  text_ = compose_step(classroom, sources);
}

void LessonPanel::draw_words(Classroom& classroom, const FigureSources& sources, Shape shape,
                             float height) {
  const std::vector<TextColumn> columns = columns_of(text_, shape);
  const auto count = static_cast<float>(columns.size());
  const float gap = scaled(28);
  const bool is_judged = classroom.exhibit() == Exhibit::Kind::editor;
  const float judgement = is_judged ? std::round(height * 0.45F) : 0;
  const ImVec2 room((ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count,
                    std::max(height - judgement, 1.0F));
  ProseStyle style = fitting_style(columns, room, shape);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    // Each has its own place in the scroll.
    ImGui::BeginChild(
        std::format("words {} {} {}", classroom.index(), classroom.is_revealed(), i).c_str(), room);
    style.width = ImGui::GetContentRegionAvail().x;
    set_column(columns[i], style, &classroom, &pictures_);
    if (ImGui::GetScrollMaxY() > 0) mark("lesson/overflow");
    ImGui::EndChild();
  }
  if (text_.is_waiting) mark("figure/waiting");
  if (!text_.failures.empty()) mark("figure/failed");
  if (!is_judged) return;
  ImGui::BeginChild("judgement", {0, judgement - ImGui::GetStyle().ItemSpacing.y});
  draw_exercise(classroom, *sources.queries);
  ImGui::EndChild();
}

void LessonPanel::draw(Classroom& classroom, const FigureSources& sources, Appearance& appearance,
                       Shape shape, const std::function<void()>& draw_controls) {
  const bool hides_details = are_details_hidden();
  if (shape == Shape::band) {
    const float buttons = scaled(hides_details ? 360 : 500);
    {
      const FontScope font(24, FontScope::Weight::bold);
      text(shortened(text_.title, ImGui::GetContentRegionAvail().x - buttons));
    }
    same_line_from_right(buttons);
    ImGui::BeginChild("steps", {scaled(290), ImGui::GetFrameHeight()});
    draw_step_buttons(classroom);
    ImGui::EndChild();
  } else {
    draw_lesson_title(*classroom.lesson(), hides_details);
  }
  const bool closing = draw_lesson_buttons(classroom, appearance, hides_details);
  const float foot = shape == Shape::band ? 0 : ImGui::GetFrameHeightWithSpacing();
  // A line across the whole window would be hard to read.
  const float margin = shape == Shape::page
                           ? std::max((ImGui::GetContentRegionAvail().x - scaled(900)) / 2, 0.0F)
                           : 0;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + margin);
  ImGui::BeginChild(
      "step", {-margin, -foot}, ImGuiChildFlags_None,
      classroom.shows_controls ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoScrollbar);
  if (classroom.shows_controls) {
    draw_controls();
  } else {
    if (shape == Shape::page) ImGui::Dummy({1, scaled(12)});
    if (shape != Shape::band) {
      const FontScope font(shape == Shape::page ? 46 : 30, FontScope::Weight::bold);
      wrapped_text(text_.title, colours::text);
      if (shape == Shape::page) ImGui::Spacing();
    }
    draw_words(classroom, sources, shape,
               ImGui::GetContentRegionAvail().y - height_of_footnotes(text_, shape));
    draw_footnotes(text_, shape);
  }
  ImGui::EndChild();
  if (shape != Shape::band) draw_step_buttons(classroom);
  if (closing) classroom.close_lesson();
}

void LessonPanel::draw_exhibit(const Classroom& classroom) {
  const Exhibit& exhibit = classroom.screen().exhibit;
  if (exhibit.kind == Exhibit::Kind::picture) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size = fitted_size(exhibit.picture.size(), room);
    pictures_.draw(exhibit.picture, ImGui::GetCursorScreenPos() + (room - size) / 2, size);
    return;
  }
  const ShownSource source = source_of_listing(exhibit);
  text(source.title, colours::dim);
  draw_listing(std::format("lesson {} {}", classroom.index(), source.title), source.lines,
               {classroom.scene().navigation.find});
}

}  // namespace warplens::gui
