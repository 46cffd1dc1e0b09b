#include "classroom/lesson_reader.hpp"

#include <algorithm>
#include <format>

#include "classroom/scene_reader.hpp"
#include "core/convert.hpp"
#include "io/files.hpp"
#include "io/resample.hpp"
#include "worker/user_version.hpp"

namespace warplens {
namespace {

using Keys = std::vector<std::string>;

Exercise::Target read_target(const Field& table) {
  table.expect_only({"figure", "at_most", "at_least"});
  Keys names;
  for (const Quantity& quantity : quantities()) names.emplace_back(quantity.name);
  const Field* most = table.find("at_most");
  if ((most == nullptr) == (table.find("at_least") == nullptr))
    table.refuse("a target has either 'at_most' or 'at_least'");
  return {&quantities()[table.at("figure").choice(names)],
          (most == nullptr ? table.at("at_least") : *most).number(0, 1e12), most != nullptr};
}

/// A screen as far as it has been read. Its scene is still the one that the file describes.
struct Draft {
  LessonScreen screen;
  bool has_broken_chain = false;
  bool has_own_chain = false;

  [[nodiscard]] bool runs() const {
    return screen.exhibit.kind == Exhibit::Kind::run || has_own_chain;
  }
  [[nodiscard]] Step running() const {
    const SavedScene& scene = screen.scene;
    return runs() && !scene.chain.empty() ? scene.chain.at(scene.selected) : Step{};
  }
  /// Behind a text, a picture or a listing, the window should have next to nothing to do.
  [[nodiscard]] LessonScreen finished() const {
    LessonScreen result = screen;
    SavedScene& scene = result.scene;
    if (screen.exhibit.kind == Exhibit::Kind::run) return result;
    const bool is_edited = screen.exhibit.kind == Exhibit::Kind::editor;
    const std::string find = scene.navigation.find;
    scene.navigation = Navigation::parse(is_edited ? "source/edit" : "source");
    if (screen.exhibit.kind == Exhibit::Kind::listing) scene.navigation.find = find;
    if (runs()) return result;
    scene.chain = {{"grey", "cpu-threads"}};
    scene.selected = 0;
    if (!is_edited) scene.work_size = 0;
    return result;
  }
};

void read_right_choice(const Field& right, const Draft& after, Prediction& prediction) {
  const Step running = after.running();
  const size_t count = prediction.choices.size();
  if (count == 0) right.refuse("right needs choices to choose among");
  if (!right.is_table()) {
    prediction.right = right.integer(1, static_cast<int>(count)) - 1;
    return;
  }
  right.expect_only({"figure", "limits"});
  const Field& figure = right.at("figure");
  const Figure judge = figure.blame([&] { return Figure::parse(figure.text(), running); });
  if (judge.kind != Figure::Kind::quantity ||
      (running.operation.empty() && !after.has_broken_chain))
    figure.refuse("this figure must be a number of a run");
  prediction.judge = judge;
  const Field& limits = right.at("limits");
  for (const Field& limit : limits.list()) prediction.limits.push_back(limit.number(0, 1e12));
  if (prediction.limits.size() + 1 != count || !std::ranges::is_sorted(prediction.limits))
    limits.refuse(std::format("{} choices need {} between them, in rising order", count,
                              count == 2 ? "a limit" : std::format("{} limits", count - 1)));
}

class LessonReader {
 public:
  LessonReader(const Field& whole, const std::filesystem::path& file, const CodeConsent& consent)
      : scenes_(whole, file, true, consent),
        name_(file.stem()),
        is_format_1_(whole.at("format").integer(1, lesson_format) == 1) {}

  Lesson read(const Field& whole) {
    SavedScene plain{.image = "sample:coffee.png"};
    if (whole.find("image") == nullptr) plain.picture = scenes_.load(plain.image).image;
    Draft common{{scenes_.read(whole, plain, {"format", "kind", "title", "summary", "step"})}};
    common.has_broken_chain = whole.find("chain") != nullptr && common.screen.scene.chain.empty();
    Lesson lesson;
    attempt([&] { lesson.title = whole.at("title").text(); });
    attempt([&] { lesson.summary = summary_of(whole); });
    attempt([&] {
      const Field& steps = whole.at("step");
      if (steps.is_table() || steps.list().empty()) steps.refuse("each step begins with [[step]]");
      for (const Field& table : steps.list())
        attempt([&] { lesson.steps.push_back(read_step(table, common)); });
    });
    scenes_.log.expect_none();
    lesson.files = scenes_.files();
    return lesson;
  }

 private:
  template <class Work>
  void attempt(const Work& work) {
    scenes_.log.attempt(work);
  }

  LessonStep read_step(const Field& table, const Draft& common) {
    Keys keys{"title", "text", "predict"};
    if (!is_format_1_) keys.emplace_back("exercise");
    Draft draft = read_screen(table, common, keys);
    LessonStep step;
    attempt([&] { step.title = table.at("title").text(); });
    const bool may_be_silent = draft.screen.exhibit.kind == Exhibit::Kind::picture ||
                               draft.screen.exhibit.kind == Exhibit::Kind::listing;
    if (!may_be_silent) attempt([&] { (void)table.at("text"); });
    draft.screen.text = read_text(table, "text", draft);
    step.first = draft.finished();
    if (const Field* predict = table.find("predict")) read_prediction(*predict, draft, step);
    if (const Field* exercise = table.find("exercise"); exercise != nullptr && !is_format_1_)
      read_exercise(*exercise, draft, step);
    return step;
  }

  Draft read_screen(const Field& table, const Draft& before, Keys keys) {
    if (!is_format_1_)
      keys.insert(keys.end(), {"headline", "notes", "text_alone", "picture", "listing"});
    Draft draft = before;
    draft.screen = {scenes_.read(table, before.screen.scene, keys), before.screen.exhibit};
    draft.screen.line = table.line();
    if (table.find("chain") != nullptr) {
      draft.has_own_chain = true;
      draft.has_broken_chain = draft.screen.scene.chain.empty();
    }
    if (table.find("view") != nullptr) draft.screen.exhibit = {};
    if (!is_format_1_) attempt([&] { read_exhibit(table, draft.screen.exhibit); });
    if (draft.runs() && draft.screen.scene.chain.empty() && !draft.has_broken_chain) {
      attempt([&] { table.refuse("this step has no 'chain', and neither has the lesson"); });
      draft.has_broken_chain = true;
    }
    if (is_format_1_) return draft;
    attempt([&] { expect_version_beside(table, draft); });
    draft.screen.headline = read_text(table, "headline", draft);
    draft.screen.notes = read_text(table, "notes", draft);
    return draft;
  }

  static void expect_version_beside(const Field& table, const Draft& draft) {
    const Step running = draft.running();
    const Field* beside = table.find("beside");
    if (beside == nullptr || running.operation.empty()) return;
    if (const std::string view = draft.screen.scene.navigation.view_name();
        view != "source/code" && view != "diagrams/flow")
      beside->refuse("beside needs the view source/code or diagrams/flow");
    beside->blame([&] { find_version(running.operation, name_in_catalogue(beside->text())); });
  }

  void read_exhibit(const Field& table, Exhibit& exhibit) {
    const Field* first = nullptr;
    for (const Field& field : table.members()) {
      const std::string& key = field.name();
      if (key == "text_alone" && field.flag()) {
        exhibit = {Exhibit::Kind::nothing};
      } else if (key == "picture") {
        exhibit = {Exhibit::Kind::picture};
        exhibit.picture = field.blame([&] { return load_picture(field.text()); });
      } else if (key == "listing") {
        exhibit = {Exhibit::Kind::listing};
        exhibit.listing = read_source(field);
      } else if (key == "exercise") {
        exhibit = {Exhibit::Kind::editor};
      } else if (key != "view") {
        continue;
      }
      if (first != nullptr)
        field.refuse(std::format("a step cannot have both '{}' and '{}'", first->name(), key));
      first = &field;
    }
  }

  Image load_picture(const std::string& name) {
    if (name.find("://") != std::string::npos)
      throw Error(name + " is on the web; a lesson's pictures must be files");
    Image picture = convert(scenes_.load(scenes_.locate(name)).image, Format::rgba8);
    if (picture.transparent()) picture = over_white(picture);  // Most diagrams are drawn for white.
    constexpr int longest_side = 2560;
    const auto [width, height] = picture.size();
    const int longer = std::max(width, height);
    if (longer <= longest_side) return picture;
    const auto reduced = [&](int64_t side) {
      return std::max(static_cast<int>(side * longest_side / longer), 1);
    };
    return resample(picture, {reduced(width), reduced(height)});
  }

  LessonFile read_source(const Field& name) {
    return name.blame([&] {
      const std::filesystem::path file = scenes_.locate_source(name.text());
      return LessonFile{file, read_text_file(file)};
    });
  }

  LessonText read_text(const Field& table, const char* key, const Draft& draft,
                       size_t choices = 0) {
    const Field* field = table.find(key);
    if (field == nullptr) return {};
    const TextContext context{draft.running(), draft.has_broken_chain, choices,
                              [this](const std::string& name) { return load_picture(name); }};
    LessonText text;
    attempt([&] { text = (is_format_1_ ? read_format_1_text : read_markdown)(*field, context); });
    return text;
  }

  void read_prediction(const Field& table, const Draft& before, LessonStep& step) {
    Draft after = read_screen(table, before, {"question", "choices", "right", "answer"});
    for (const char* key : {"question", "answer"}) attempt([&] { (void)table.at(key); });
    Prediction prediction{read_text(table, "question", before)};
    const Field* right = table.find("right");
    attempt([&] {
      if (const Field* choices = table.find("choices")) {
        for (const Field& choice : choices->list()) prediction.choices.push_back(choice.text());
        if (prediction.choices.size() < 2 || prediction.choices.size() > 6)
          choices->refuse("a question has 2 to 6 choices");
      }
      if (right != nullptr) read_right_choice(*right, after, prediction);
    });
    after.screen.text =
        read_text(table, "answer", after, right == nullptr ? 0 : prediction.choices.size());
    if (table.find("notes") == nullptr) after.screen.notes = before.screen.notes;
    step.prediction = std::move(prediction);
    step.answer = after.finished();
  }

  void read_exercise(const Field& table, Draft draft, LessonStep& step) {
    if (step.prediction) table.refuse("a step cannot have both 'predict' and 'exercise'");
    attempt([&] { table.expect_only({"file", "solution", "target", "answer"}); });
    const auto read_plain_file = [&](const Field& name) {
      if (!is_cuda_file(name.text())) name.refuse(name.name() + " must be a .cu file");
      const LessonFile source = read_source(name);
      if (exercise_files_.try_emplace(source.name(), source.file).first->second != source.file)
        name.refuse(std::format("another file of an exercise is named {} too", source.name()));
      return source;
    };
    Exercise exercise{.lesson = name_, .line = table.line()};
    attempt([&] { exercise.starter = read_plain_file(table.at("file")); });
    attempt([&] {
      exercise.solution = read_plain_file(table.at("solution"));
      if (exercise.solution.name() == exercise.starter.name())
        table.at("solution").refuse("the file and its solution must have different names");
    });
    attempt([&] { exercise.target = read_target(table.at("target")); });
    step.first.exhibit.listing = exercise.starter;
    draft.screen.exhibit = {Exhibit::Kind::listing, {}, exercise.solution, exercise.starter.text};
    draft.screen.headline.clear();
    draft.screen.text = read_text(table, "answer", draft);
    draft.screen.line = table.line();
    step.answer = draft.finished();
    step.exercise = std::move(exercise);
  }

  SceneReader scenes_;
  std::string name_;
  bool is_format_1_;
  std::map<std::string, std::filesystem::path> exercise_files_;  ///< By their names.
};

}  // namespace

Lesson read_lesson(const Field& whole, const std::filesystem::path& file,
                   const CodeConsent& consent) {
  return LessonReader(whole, file, consent).read(whole);
}

std::string summary_of(const Field& whole) {
  const Field* summary = whole.find("summary");
  return summary == nullptr ? "" : summary->text();
}

}  // namespace warplens
