#include "gui/state/classroom.hpp"

#include <algorithm>
#include <format>

#include "io/files.hpp"
#include "programs/program_builder.hpp"

namespace warplens::gui {
namespace {

std::filesystem::file_time_type time_of_writing(const std::filesystem::path& file) {
  std::error_code reported_by_the_read;
  return last_write_time(file, reported_by_the_read);
}

}  // namespace

void Classroom::open(std::vector<std::filesystem::path> files, size_t first_step,
                     const std::string& layer) {
  for (const std::filesystem::path& file : files) {
    if (!is_cuda_file(file) || !playground_->source_files.open(file)) continue;
    // Before there is a picture, the file is from the command line, which asked for a filter.
    const bool has_started = !playground_->document.picture.original.empty();
    if (has_started && is_whole_program(playground_->source_files.current()->text)) {
      notice().warn(std::format(
          "{} has a main function, but this window uses only its kernels, as a filter. To run the "
          "whole program, start Warplens with that file alone: warplens {}",
          file.filename().string(), file.string()));
    }
  }
  std::erase_if(files, is_cuda_file);
  if (std::ranges::none_of(files, is_scene_or_lesson)) {
    playground_->loader.open(files, layer);
  } else if (files.size() == 1) {
    read(files[0], first_step);
  } else {
    notice().fail("A scene or a lesson opens by itself, and not with other files");
  }
  allows_all_code_ = false;
}

void Classroom::open_shipped(const ShippedLesson& shipped, size_t first_step) {
  const int capability = consent().capability;
  playground_->loader.post([=, this, &shipped]() -> TaskQueue::Ending {
    return [this, first_step, lesson = shipped.load(capability)] {
      file_.clear();
      restart_clock();
      begin(lesson, first_step);
    };
  });
}

void Classroom::copy(const ShippedLesson& shipped, const std::filesystem::path& file) {
  playground_->saver.post([this, &shipped, file]() -> TaskQueue::Ending {
    write_file_atomically(file, shipped.text());
    return [this, file] {
      read(file, 0);
      notice().inform(std::format("Edit {}, and the window follows", file.string()));
    };
  });
}

void Classroom::save_scene(const std::filesystem::path& file) {
  SavedScene scene = playground_->document.as_scene(playground_->window.navigation);
  if (!scene.image.empty()) scene.video_seconds = playground_->player.seconds();
  playground_->saver.post([this, file, scene]() -> TaskQueue::Ending {
    warplens::save_scene(file, scene);
    return [this, file] {
      playground_->recent.add(file);
      notice().inform("Saved the scene as " + file.string());
    };
  });
}

void Classroom::update() {
  follow_file();
  if (!awaits_exercise_ || playground_->loader.is_busy()) return;
  if (exercise_file_ == nullptr) open_exercise();
  if (exercise_file_ == nullptr) {
    awaits_exercise_ = false;
  } else if (std::ranges::count(all_operations(), exercise_file_->name(), &Operation::name) > 0) {
    playground_->document.chain.adopt_chain({{exercise_file_->name()}}, 0);
    playground_->history.record(playground_->document);
    playground_->history.lock_earlier_steps();
    awaits_exercise_ = false;
  }
}

void Classroom::open_exercise() {
  const std::optional<Exercise>& exercise = step().exercise;
  try {
    if (!exercise) return;
    const std::filesystem::path file = working_copy_of(*exercise);
    playground_->source_files.close_namesake(file, folder_of_exercises());
    // Its first build must not change the chain, since the lesson may have moved on by then.
    playground_->source_files.watch({file, ""});
    if (playground_->source_files.open(file)) exercise_file_ = playground_->source_files.current();
  } catch (const Error& error) {
    notice().fail(error.what());
  }
}

void Classroom::restart_exercise() {
  const std::optional<Exercise>& exercise = step().exercise;
  if (exercise_file_ == nullptr || !exercise || exercise_file_->text == exercise->starter.text)
    return;
  try {
    const std::filesystem::path kept = save_beside(exercise_file_->path(), exercise_file_->text);
    exercise_file_->replace_text(exercise->starter.text);
    exercise_file_->save();
    notice().inform("Your earlier text is in " + kept.string());
  } catch (const Error& error) {
    notice().fail(error.what());
  }
}

void Classroom::follow_file() {
  if (file_.empty() || time_of_writing(file_) == written_at_) return;
  written_at_ = time_of_writing(file_);
  post_reading(file_, index_, [this, file = file_, allowed = consent()]() -> TaskQueue::Ending {
    auto content = load_lesson_or_scene(file, allowed);
    if (!std::holds_alternative<Lesson>(content))
      throw Error(file.string() + " is no longer a lesson");
    // The key that woke the window may have moved on, or closed the lesson.
    return [this, file, lesson = std::get<Lesson>(std::move(content))] {
      if (file == file_) begin(lesson, index_, is_revealed_);
    };
  });
}

CodeConsent Classroom::consent() const {
  // A file that is open in the window runs at every save already.
  CodeConsent given{allows_all_code_, playground_->source_files.paths(),
                    target_capability(playground_->document.chain.device())};
  given.allowed_files.insert(allowed_code_.begin(), allowed_code_.end());
  return given;
}

void Classroom::post_reading(const std::filesystem::path& file, size_t first_step,
                             TaskQueue::Task load) {
  playground_->loader.post([=, this, load = std::move(load)]() -> TaskQueue::Ending {
    try {
      return load();
    } catch (const NeedsConsent& need) {
      return [this, pending = PendingConsent{file, first_step, need.files}] {
        pending_consent_ = pending;
      };
    }
  });
}

void Classroom::answer_consent(bool allows) {
  const std::optional<PendingConsent> asked = std::exchange(pending_consent_, {});
  if (!asked || !allows) return;
  allowed_code_.insert(asked->code.begin(), asked->code.end());
  read(asked->file, asked->first_step);
}

void Classroom::read(const std::filesystem::path& file, size_t first_step) {
  post_reading(file, first_step, [=, this, allowed = consent()]() -> TaskQueue::Ending {
    const auto written_at = time_of_writing(file);
    return [=, this, content = load_lesson_or_scene(file, allowed)] {
      playground_->recent.add(file);
      if (const auto* lesson = std::get_if<Lesson>(&content)) {
        file_ = file;
        written_at_ = written_at;
        if (allowed.allows_all) allowed_code_.insert(lesson->files.begin(), lesson->files.end());
        restart_clock();
        begin(*lesson, first_step);
        return;
      }
      notice().dismiss_error();
      close_lesson();
      playground_->open(std::get<SavedScene>(content));
    };
  });
}

void Classroom::begin(Lesson lesson, size_t first_step, bool revealed) {
  notice().dismiss_error();
  asked_figures.clear();
  lesson_ = std::make_shared<const Lesson>(std::move(lesson));
  const size_t count = lesson_->steps.size();
  go_to(std::min(first_step, count - 1), revealed);
  if (first_step >= count) notice().inform(std::format("This lesson ends at step {}", count));
}

void Classroom::close_lesson() {
  lesson_.reset();
  exercise_file_ = nullptr;
  awaits_exercise_ = false;
  file_.clear();
  playground_->history.unlock();
  playground_->window.hidden_answers = HiddenAnswers::none;
}

void Classroom::next() {
  if (has_next()) go_to(is_asking() ? index_ : index_ + 1, is_asking());
}

void Classroom::previous() {
  if (has_previous()) go_to(is_revealed_ ? index_ : index_ - 1, !is_revealed_);
}

void Classroom::go_to(size_t index, bool revealed) {
  if (index != index_ || !revealed) guess.reset();
  index_ = index;
  is_revealed_ = revealed && step().answer;
  exercise_file_ = nullptr;
  awaits_exercise_ = opens_exercises && step().exercise && !is_revealed_;
  shows_controls = false;
  playground_->window.hidden_answers =
      is_asking() && step().prediction ? HiddenAnswers::asking : HiddenAnswers::in_lesson;
  playground_->open(scene());
}

const LessonScreen& Classroom::screen() const {
  const std::optional<LessonScreen>& answer = step().answer;
  return is_revealed_ && answer ? *answer : step().first;
}

Exhibit::Kind Classroom::exhibit() const {
  using enum Exhibit::Kind;
  if (!lesson_ || shows_controls) return run;
  if (screen().exhibit.kind == editor) return opens_exercises ? editor : listing;
  // The user has gone to another view, which needs a run.
  const bool has_left = !playground_->runs.awaits_scene() && !playground_->loader.is_busy() &&
                        playground_->window.navigation.page != Page::source;
  return has_left ? run : screen().exhibit.kind;
}

}  // namespace warplens::gui
