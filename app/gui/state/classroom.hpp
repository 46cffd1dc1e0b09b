#pragma once

#include "classroom/lesson.hpp"
#include "gui/state/figures.hpp"
#include "gui/state/playground.hpp"

namespace warplens::gui {

/// Opens scenes and lessons into the playground, and keeps the place in a lesson. What fails to
/// open leaves all as it was.
class Classroom {
 public:
  explicit Classroom(Playground& playground) : playground_(&playground) {}

  /// Each file by its extension: a kernel, a scene or a lesson, and otherwise an image.
  void open(std::vector<std::filesystem::path> files, size_t first_step = 0,
            const std::string& layer = {});
  void open_shipped(const ShippedLesson& shipped, size_t first_step = 0);
  /// Saves a shipped lesson as a file of the user's own, and opens that.
  void copy(const ShippedLesson& shipped, const std::filesystem::path& file);
  void save_scene(const std::filesystem::path& file);
  /// Call every frame. Reads a lesson again when its file has changed, and runs an exercise's file
  /// once it is built.
  void update();
  void begin(Lesson lesson, size_t first_step, bool revealed = false);

  /// A scene or a lesson that waits for the user to allow its code.
  struct PendingConsent {
    std::filesystem::path file;
    size_t first_step = 0;
    std::set<std::filesystem::path> code;
  };
  [[nodiscard]] const std::optional<PendingConsent>& pending_consent() const {
    return pending_consent_;
  }
  void answer_consent(bool allows);
  /// For the next file that is opened, as --allow-code does.
  void allow_code_once() { allows_all_code_ = true; }

  void close_lesson();
  /// A step with an answer takes two of these: one reveals, and one goes on.
  void next();
  void previous();
  void go_to(size_t index, bool revealed = false);

  /// Null while none is open.
  [[nodiscard]] const Lesson* lesson() const { return lesson_.get(); }
  [[nodiscard]] size_t index() const { return index_; }
  [[nodiscard]] const LessonStep& step() const { return lesson_->steps.at(index_); }
  [[nodiscard]] bool is_revealed() const { return is_revealed_; }
  [[nodiscard]] bool is_asking() const { return step().answer && !is_revealed_; }
  [[nodiscard]] bool has_next() const { return is_asking() || index_ + 1 < lesson_->steps.size(); }
  [[nodiscard]] bool has_previous() const { return is_revealed_ || index_ > 0; }
  /// The step's own, or the one that it reveals.
  [[nodiscard]] const LessonScreen& screen() const;
  [[nodiscard]] const SavedScene& scene() const { return screen().scene; }
  /// What stands beside the text. It is the run while there is no lesson, or the controls are
  /// shown.
  [[nodiscard]] Exhibit::Kind exhibit() const;
  [[nodiscard]] Clock::time_point began_at() const { return began_at_; }
  void restart_clock() { began_at_ = Clock::now(); }

  /// The student's copy of the step's exercise. Null where none is open.
  [[nodiscard]] SourceFile* exercise_file() const { return exercise_file_; }
  [[nodiscard]] bool awaits_exercise() const { return awaits_exercise_; }
  /// Puts the exercise's first text back, and keeps the student's beside it.
  void restart_exercise();

  /// The choice that the class has made.
  std::optional<size_t> guess;
  /// As they stood when a question was asked.
  std::map<const Figure*, FigureValue> asked_figures;
  /// In place of the lesson's text.
  bool shows_controls = false;
  /// Otherwise an exercise is only listed, and no file is made for it.
  bool opens_exercises = true;

 private:
  void read(const std::filesystem::path& file, size_t first_step);
  [[nodiscard]] CodeConsent consent() const;
  /// Runs `load` on the loader's thread, and asks for consent if that needs it.
  void post_reading(const std::filesystem::path& file, size_t first_step, TaskQueue::Task load);
  void follow_file();
  void open_exercise();
  [[nodiscard]] Notice& notice() const { return playground_->window.notice; }

  Playground* playground_;
  std::shared_ptr<const Lesson> lesson_;
  std::filesystem::path file_;  ///< Empty for a shipped lesson.
  std::filesystem::file_time_type written_at_;
  std::optional<PendingConsent> pending_consent_;
  std::set<std::filesystem::path> allowed_code_;
  bool allows_all_code_ = false;
  SourceFile* exercise_file_ = nullptr;
  bool awaits_exercise_ = false;
  Clock::time_point began_at_;
  size_t index_ = 0;
  bool is_revealed_ = false;
};

}  // namespace warplens::gui
