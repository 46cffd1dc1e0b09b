#pragma once

#include "classroom/figure.hpp"
#include "classroom/saved_scene.hpp"
#include "gui/state/async_queries.hpp"
#include "gui/state/runs.hpp"

namespace warplens::gui {

/// What is run for a figure that the screen does not show.
struct FigureWork {
  std::variant<Image, Size> input;
  Device device;
  std::vector<Step> steps;
  bool cold_cache = true;
  std::string card = {};  ///< For a prediction.

  bool operator==(const FigureWork&) const = default;
};

/// Where figures come from.
struct FigureSources {
  const Document* document;
  const Runs* runs;
  const WindowState* window;
  AsyncQueries* queries;
};

/// Works out a lesson's figures, for one frame. A number that the screen shows is taken from there,
/// so that the two agree. Any other is measured, counted, or without a GPU predicted.
class Figures {
 public:
  /// `scene` is the one that the figures were written for.
  Figures(const FigureSources& sources, const SavedScene& scene)
      : document_(sources.document),
        runs_(sources.runs),
        window_(sources.window),
        queries_(sources.queries),
        scene_(&scene) {}

  [[nodiscard]] FigureValue value_of(const Figure& figure) const;

  /// For a question, whose figures stay as they were asked once its answer has changed the scene.
  std::map<const Figure*, FigureValue>* memory = nullptr;
  bool is_past = false;
  /// For an answer on the same picture, whose ratios must fit the times that the question gave.
  const std::map<const Figure*, FigureValue>* just_seen = nullptr;

 private:
  [[nodiscard]] FigureValue work_out(const Figure& figure) const;
  [[nodiscard]] FigureValue card_property(const std::string& name) const;
  [[nodiscard]] FigureValue quantity_of(const Figure& figure) const;
  [[nodiscard]] Step resolved(const Step& step) const;
  [[nodiscard]] const StepReport* earlier_run_of(const Step& step) const;
  [[nodiscard]] const FigureValue* seen_in_question(const Quantity& quantity,
                                                    const Step& step) const;
  /// `beside_record` takes the record's work, to compare with a library that cannot be predicted.
  [[nodiscard]] FigureValue timed(const Quantity& quantity, const Step& step,
                                  bool beside_record) const;
  [[nodiscard]] FigureValue counted(const Quantity& quantity, const Step& step) const;
  [[nodiscard]] FigureValue launched(const Quantity& quantity, const Step& step) const;
  template <class Measure>
  [[nodiscard]] FigureValue ask(const Quantity& quantity, Measure measure,
                                const FigureWork& work) const;
  /// On the picture, with the chain's earlier steps before it.
  [[nodiscard]] FigureWork work_for(const Step& step) const;
  [[nodiscard]] bool is_on_screen(const Step& step) const;

  const Document* document_;
  const Runs* runs_;
  const WindowState* window_;
  AsyncQueries* queries_;
  const SavedScene* scene_;
};

}  // namespace warplens::gui
