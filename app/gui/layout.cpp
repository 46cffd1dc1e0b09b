#include "gui/layout.hpp"

#include <algorithm>
#include <cmath>

#include "gui/widgets/panel.hpp"

namespace warplens::gui {

Layout::Layout(std::function<void()> wake, Playground& playground, Classroom& classroom,
               const Display& display)
    : dialogs(playground, classroom),
      pages(std::move(wake)),
      playground_(&playground),
      classroom_(&classroom),
      display_(&display) {}

FigureSources Layout::figure_sources() {
  return {&playground_->document, &playground_->runs, &playground_->window, &pages.queries};
}

void Layout::draw() {
  WindowState& window = playground_->window;
  answer_keys();
  const bool has_lesson = classroom_->lesson() != nullptr;
  const bool hides_details = are_details_hidden() = has_lesson && window.appearance.is_presenting &&
                                                    !window.appearance.shows_details &&
                                                    classroom_->exhibit() != Exhibit::Kind::editor;
  const ImVec2 all = ImGui::GetMainViewport()->Size;
  const float top = window.appearance.is_presenting ? 0 : std::round(scaled(44));
  const float foot = hides_details ? all.y : all.y - std::round(scaled(27));
  if (top > 0) panel("toolbar", {0, 0}, {all.x, top - 1}, {14, 9}, [&] { draw_toolbar(); });

  Rectangle room{{0, top}, {all.x, foot}};
  const auto draw_buttons = [&] {
    draw_window_buttons(window.appearance, window.notice, dialogs, *classroom_);
  };
  const auto draw_strip = [&] {
    if (hides_details) return;
    const float height = std::round(scaled(36));
    panel("pages", room.min, {room.max.x - room.min.x, height - 1}, {12, 5}, [&] {
      // Beside a lesson that is presented, the buttons fit only with less room around their words.
      const bool is_narrow = ImGui::GetContentRegionAvail().x < scaled(820);
      ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, scaled(is_narrow ? 6 : 9));
      draw_tabs("page", page_names, window.navigation.page);
      draw_buttons();
      ImGui::PopStyleVar();
    });
    room.min.y += height;
  };
  const bool is_text_alone = classroom_->exhibit() == Exhibit::Kind::nothing;
  if (is_text_alone) draw_strip();
  if (has_lesson) {
    draw_lesson(room);
  } else {
    draw_left_side(room);
  }
  if (!is_text_alone) draw_strip();
  work_area_ = room;
  if (is_text_alone) {
    draw_message(window.notice, "", {all.x / 2, foot - scaled(60)}, all.x * 0.8F);
  } else {
    draw_work_area(room.min, room.max - room.min - ImVec2(0, 1));
  }
  // The dialogs need a panel, even where that has no height.
  const float status = std::max(all.y - foot, 1.0F);
  panel("status", {0, all.y - status}, {all.x, status}, {14, 5}, [&] {
    if (hides_details) {
      draw_buttons();
    } else {
      draw_status_bar(playground_->document, playground_->runs, window, *display_,
                      playground_->loader.is_busy(),
                      window.navigation.shows_picture() ? image_panel_.readout() : "");
    }
    dialogs.draw();
  });
  are_details_hidden() = false;
  close_menu_on_escape();
}

void Layout::draw_left_side(Rectangle& room) {
  WindowState& window = playground_->window;
  if (window.navigation.page == Page::debug) return;  // It needs the whole width for its 32 lanes.
  const float width = std::round(scaled(324));
  const auto draw = [&] {
    if (!window.appearance.shows_welcome) {
      draw_controls();
      return;
    }
    draw_welcome(window.appearance, playground_->document.chain, playground_->loader, dialogs,
                 *classroom_);
  };
  panel("controls", room.min, {width - 1, room.max.y - room.min.y - 1}, {14, 12}, draw,
        ImGuiWindowFlags_None);
  room.min.x += width;
}

void Layout::draw_lesson(Rectangle& room) {
  using Shape = LessonPanel::Shape;
  const Navigation& navigation = playground_->window.navigation;
  const Exhibit::Kind exhibit = classroom_->exhibit();
  lesson_panel.compose(*classroom_, figure_sources());
  const StepText& text = lesson_panel.step_text();
  const bool has_no_words =
      text.text.empty() && text.question.empty() && text.answer.empty() && text.headline.empty();
  const bool is_wide = exhibit == Exhibit::Kind::run &&
                       (navigation.page == Page::debug ||
                        (navigation.page == Page::source && !navigation.beside.empty()));
  Shape shape = exhibit == Exhibit::Kind::nothing ? Shape::page : Shape::column;
  if (shape == Shape::column && (is_wide || has_no_words) && !classroom_->shows_controls)
    shape = Shape::band;

  Rectangle place = room;
  if (shape == Shape::band) {
    const float height = text.question.empty() ? 160 : 210;
    room.max.y = place.min.y = room.max.y - std::round(scaled(has_no_words ? 46 : height));
  } else {
    const float column = std::round(std::max(scaled(350), room.max.x * 0.3F));
    room.min.x = place.max.x = shape == Shape::page ? room.max.x : column;
  }
  panel("lesson", place.min, place.max - place.min - ImVec2(1, 1), {14, 8}, [&] {
    lesson_panel.draw(*classroom_, figure_sources(), playground_->window.appearance, shape,
                      [&] { draw_controls(); });
  });
}

void Layout::answer_keys() {
  const Navigation& navigation = playground_->window.navigation;
  const bool has_result = playground_->runs.result() != nullptr;
  PageSet::answer_keys(playground_->window.navigation.page);
  if (classroom_->lesson() != nullptr) {
    Appearance& appearance = playground_->window.appearance;
    answer_lesson_keys(*classroom_, appearance.is_presenting);
    if (key_pressed(ImGuiKey_E)) classroom_->shows_controls = !classroom_->shows_controls;
    if (key_pressed(ImGuiKey_M)) appearance.shows_details = !appearance.shows_details;
    if (key_pressed(ImGuiKey_O)) appearance.shows_notes = !appearance.shows_notes;
  }
  answer_file_keys(dialogs, playground_->loader, navigation, has_result);
  SourceFile* edited = navigation.shows_editor() ? playground_->source_files.current() : nullptr;
  if (const UndoCommand command = answer_undo_keys(edited != nullptr); edited == nullptr) {
    carry_out(command);
  } else if (command != UndoCommand::none) {
    edited->move_in_history(command == UndoCommand::undo ? -1 : 1);
  }
  if (has_result && navigation.shows_picture()) answer_view_keys(playground_->document.view);
  answer_version_keys(playground_->document.chain, playground_->window.notice);
}

void Layout::carry_out(UndoCommand command) {
  if (command == UndoCommand::undo) playground_->undo();
  if (command == UndoCommand::redo) playground_->redo();
}

void Layout::draw_toolbar() {
  {
    const FontScope font(22, FontScope::Weight::bold);
    text_at(ImGui::GetCursorScreenPos() + ImVec2(0, scaled(13)), {0, 0.5F}, "Warplens",
            colours::accent);
  }
  ImGui::SetCursorPosX(scaled(112));
  draw_file_buttons(dialogs, *classroom_, playground_->recent,
                    playground_->runs.result() != nullptr);
  carry_out(draw_undo_buttons(playground_->history));
  draw_file_stepper(playground_->loader);
  if (playground_->window.navigation.shows_picture())
    draw_view_buttons(playground_->document.view, playground_->document.picture);
}

void Layout::draw_controls() {
  Document& document = playground_->document;
  draw_layer_list(document.picture.info, playground_->loader);
  draw_chain(document.chain, playground_->runs);
  filter_list_.draw(document.chain, dialogs);
  draw_parameters(document.chain, dialogs, playground_->window.timing.playback);
  draw_work_size(document, playground_->loader);
  draw_versions(document.chain, playground_->window.notice, dialogs);
}

void Layout::draw_image() {
  image_panel_.draw(playground_->document, playground_->runs, *display_, playground_->window.notice,
                    playground_->player.is_playing());
  if (const std::optional<Share>& pixel = image_panel_.double_clicked()) {
    playground_->window.navigation.pixel = *pixel;
    playground_->window.navigation.debug({});
  }
}

float Layout::draw_picture_page(ImVec2 corner, ImVec2 size) {
  WindowState& window = playground_->window;
  Document& document = playground_->document;
  Runs& runs = playground_->runs;
  Navigation& navigation = window.navigation;
  // For a class, the comparison matters more than the picture that it is of.
  const bool has_audience = window.appearance.is_presenting || classroom_->lesson() != nullptr;
  float below = has_audience && navigation.shows_comparison()
                    ? size.y * (are_details_hidden() ? 1 : 0.72F)
                    : std::clamp(size.y * 0.35F, scaled(236), scaled(290));
  const bool shows_one_time =
      are_details_hidden() && navigation.picture_tab == Navigation::PictureTab::timing;
  // A headline is the step's one large figure.
  if (shows_one_time) below = lesson_panel.step_text().headline.empty() ? scaled(86) : 0;
  const float height = std::round(size.y - below);
  if (height > 1) panel("image", corner, {size.x, height}, {0, 0}, [&] { draw_image(); });
  const auto draw_below = [&] {
    if (shows_one_time) {
      draw_large_time(runs, navigation);
      return;
    }
    draw_bottom_panel(document.chain, runs, window, *display_, [&] {
      draw_video_panel(document.picture, playground_->player, playground_->loader);
    });
  };
  if (below > 0)
    panel("bottom", corner + ImVec2(0, height + 1), {size.x, size.y - height - 1}, {12, 10},
          draw_below);
  if (!runs.run_problem().empty())
    draw_way_to_debugger(runs, navigation, corner + ImVec2(size.x / 2, scaled(12)));
  // A lesson has chosen its picture and its method, and a message would lie in the same place.
  if (classroom_->lesson() == nullptr && !window.notice.visible() &&
      !playground_->player.is_playing())
    draw_remarks(document.picture, runs, playground_->loader,
                 corner + ImVec2(size.x / 2, height - scaled(10)), size.x - scaled(100));
  return height > 1 ? height : size.y;
}

void Layout::draw_work_area(ImVec2 corner, ImVec2 size) {
  WindowState& window = playground_->window;
  Document& document = playground_->document;
  Runs& runs = playground_->runs;
  Navigation& navigation = window.navigation;
  const float overlay_width = size.x - scaled(100);
  float height = size.y;
  if (navigation.page != Page::inside) pages.inside.pause();
  if (const Exhibit::Kind exhibit = classroom_->exhibit();
      exhibit == Exhibit::Kind::picture || exhibit == Exhibit::Kind::listing) {
    panel("exhibit", corner, size, {12, 10}, [&] { lesson_panel.draw_exhibit(*classroom_); });
  } else if (navigation.page == Page::picture) {
    height = draw_picture_page(corner, size);
  } else if (navigation.shows_editor()) {
    SourceFiles& files = playground_->source_files;
    height = std::round(size.y * 0.66F);
    const ImVec2 half(std::round(size.x * 0.55F), size.y - height - 1);
    panel("edit", corner, {size.x, height}, {12, 10},
          [&] { edit_page_.draw_editor(files, navigation, document.chain, runs); });
    panel(
        "outcome", corner + ImVec2(0, height + 1), half, {12, 10},
        [&] { edit_page_.draw_outcome(files, navigation, document.chain, runs); },
        ImGuiWindowFlags_None);
    panel("image", corner + ImVec2(half.x + 1, height + 1), {size.x - half.x - 1, half.y}, {0, 0},
          [&] {
            // A file that has never run to its end would leave another filter's picture here.
            const bool is_of_another =
                runs.shown() == nullptr ||
                runs.shown()->step.operation != document.chain.step().operation;
            if (runs.run_problem().empty() || !is_of_another) {
              draw_image();
            } else {
              draw_in_the_middle("There is no picture, because the run failed.", colours::dim);
            }
          });
  } else {
    panel("page", corner, size, {12, 10}, [&] { pages.draw_page(document, runs, window); });
  }
  draw_message(window.notice, describe_problem(), corner + ImVec2(size.x / 2, height - scaled(16)),
               overlay_width);
}

std::string Layout::describe_problem() const {
  if (playground_->window.navigation.page != Page::picture) return "";
  const std::string& of_run = playground_->runs.run_problem();
  const std::string& problem = of_run.empty() ? display_->failure() : of_run;
  const bool may_be_link = !problem.empty() && playground_->document.chain.device().is_remote();
  return may_be_link ? problem + ". Reconnect, under Device, tries again." : problem;
}

}  // namespace warplens::gui
