#pragma once

#include <set>

#include "classroom/lesson_text.hpp"
#include "classroom/saved_scene.hpp"
#include "gui/state/inquirer.hpp"
#include "gui/state/playground.hpp"

namespace warplens::gui {

struct Origin {
  enum class Kind : uint8_t { measured, recorded, simulated };

  Kind kind = Kind::measured;
  std::string device = {};
  std::string size = {};

  auto operator<=>(const Origin&) const = default;
};

struct FigureValue {
  enum class State : uint8_t { waiting, known, failed };

  State state = State::waiting;
  std::string text = {};  ///< The value, or why there is none.
  double number = 0;
  std::set<Origin> origins = {};
};

/// Works out a lesson's figures, for one frame. A number that the screen shows is taken from there,
/// so that the two agree. Any other is measured, counted, or without a GPU taken from the record.
class Figures {
 public:
  /// `scene` is the one that the figures were written for.
  Figures(const Playground& playground, Inquirer& inquirer, const SavedScene& scene)
      : playground_(&playground), inquirer_(&inquirer), scene_(&scene) {}

  [[nodiscard]] FigureValue value_of(const Figure& figure) const;

  /// For a question, whose figures stay as they were asked once its answer has changed the scene.
  std::map<const Figure*, FigureValue>* memory = nullptr;
  bool is_past = false;

 private:
  [[nodiscard]] FigureValue work_out(const Figure& figure) const;
  [[nodiscard]] FigureValue card_property(const std::string& name) const;
  [[nodiscard]] FigureValue quantity_of(const Figure& figure) const;
  /// `beside_record` times the CPU on the record's work, so that the two compare.
  [[nodiscard]] FigureValue timed(const Quantity& quantity, const Step& step,
                                  bool beside_record) const;
  [[nodiscard]] FigureValue counted(const Quantity& quantity, const Step& step) const;
  [[nodiscard]] FigureValue launched(const Quantity& quantity, const Step& step) const;
  [[nodiscard]] FigureValue ask(const Quantity& quantity, const Request& request) const;
  /// On the picture, with the chain's earlier steps before it.
  [[nodiscard]] Request request_for(const Step& step) const;
  [[nodiscard]] bool is_on_screen(const Step& step) const;

  const Playground* playground_;
  Inquirer* inquirer_;
  const SavedScene* scene_;
};

}  // namespace warplens::gui
