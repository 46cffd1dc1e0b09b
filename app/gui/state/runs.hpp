#pragma once

#include <map>
#include <optional>

#include "gui/state/build_history.hpp"
#include "gui/state/comparison.hpp"
#include "gui/state/count_history.hpp"
#include "gui/state/picture_loader.hpp"
#include "gui/state/predictions.hpp"
#include "gui/state/screen.hpp"
#include "gui/state/subject.hpp"
#include "gui/state/timing_history.hpp"
#include "gui/state/window_state.hpp"
#include "worker/background_engine.hpp"

namespace warplens::gui {

/// Runs the document whenever it changes, and keeps the results. It never changes the document.
class Runs {
 public:
  /// `wake` is called from other threads when there is a result.
  Runs(const std::function<void()>& wake, const Document& document, const PictureLoader& loader,
       const TimingOptions& timing, Screen& screen);

  /// What to do once the document's own run has ended.
  struct Wants {
    bool live_times = false;
    bool picture = false;             ///< It is on screen: animate it, and fill in its full size.
    bool cores_for_compiler = false;  ///< A file is being built, so the simulator should rest.
  };

  void take_results();
  /// Returns how soon it wants to be called again, unless only events matter.
  std::optional<Seconds> submit_what_is_due(Wants wants);

  /// Though nothing has changed: after a lost link, for one.
  void run_again() { submitted_ = {}; }
  /// Says that a scene was opened, so that the views wait for its run.
  void await_scene() { awaits_scene_ = true; }
  /// Tells the revision of the text that a user's file has now.
  void note_revision(const std::string& file, uint64_t revision) {
    newest_revisions_[file] = revision;
  }

  /// While a video plays, results are kept but not put on the screen.
  void lend_screen(bool lends) { is_screen_lent_ = lends; }
  /// For a video's frames: the chain as it last ran well, so a user's code has been rehearsed.
  [[nodiscard]] std::optional<Request> request_for_frames() const;

  void start_comparison();
  /// Unless the one that it has is of the document as it stands.
  void ensure_comparison();
  void stop_comparison();
  void clear_comparison();

  /// The run whose picture is on screen, step by step. Empty before the first.
  [[nodiscard]] const std::vector<StepReport>& run() const { return run_; }
  /// Its steps as they were asked for, before the simulator scaled any argument.
  [[nodiscard]] const std::vector<Step>& asked_steps() const { return asked_steps_; }
  /// Its last step, which made the picture, and its selected one, which the views explain. Or null.
  [[nodiscard]] const StepReport* result() const { return run_.empty() ? nullptr : &run_.back(); }
  [[nodiscard]] const StepReport* shown() const;
  [[nodiscard]] std::optional<Subject> subject() const;
  /// Whether any of that run was simulated, so that it has no measured times.
  [[nodiscard]] bool is_simulated() const;
  /// Whether a scene was opened whose picture has not come.
  [[nodiscard]] bool awaits_scene() const { return awaits_scene_; }
  /// Whether the run on screen, or its problem, is that of the document as it stands.
  [[nodiscard]] bool is_current() const;
  /// Whether nothing is being loaded, run, checked, predicted or compared, but for live timing.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] const TimingHistory& history() const { return history_; }
  /// The predictions for the steps of the run on screen that have kernels. Empty until all have
  /// come.
  [[nodiscard]] std::vector<StepReport> predicted_run() const;
  /// Those of `history`, or for a simulated run the predicted ones.
  [[nodiscard]] std::vector<TimingHistory::Stage> stages() const;
  /// Of single steps on this picture, newest first, with the times that they last showed.
  [[nodiscard]] const std::deque<StepReport>& earlier_runs() const { return earlier_runs_; }
  [[nodiscard]] const CountHistory& counts() const { return counts_; }
  [[nodiscard]] const Predictions& predictions() const { return predictions_; }
  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  /// Whether the picture is of other settings than the document's, whose run is on its way.
  [[nodiscard]] bool is_behind() const { return awaited_result_ != 0; }
  /// How far the simulator has come with that run, from 0 to 1, if it is running there.
  [[nodiscard]] std::optional<double> simulation_progress() const { return simulation_progress_; }
  /// The picture on screen over the document's, which is 1 unless the simulator reduced it.
  [[nodiscard]] float shown_scale() const;
  /// Whether the picture on screen was made of the current document.
  [[nodiscard]] bool shows_document() const { return shown_input_ == document_->picture.working; }
  /// Whether a step ran an older text of a user's file.
  [[nodiscard]] bool is_stale(const Step& step) const;
  /// Whether the simulator reduced the picture on screen. The full size follows.
  [[nodiscard]] bool is_reduced() const;
  [[nodiscard]] bool is_animated() const;
  /// Of the selected step, if it is the user's and has been built before.
  [[nodiscard]] std::string describe_build_change() const;
  /// The simulator's, of the document's own run, whether or not that ended.
  [[nodiscard]] const std::vector<sim::Finding>& findings() const { return findings_; }
  /// Why the document's own run gave no picture.
  [[nodiscard]] const std::string& run_problem() const { return run_problem_; }
  /// What that run gave the user to know, whether or not it ended.
  [[nodiscard]] const std::string& run_warning() const { return run_warning_; }

 private:
  using Ticket = BackgroundEngine::Ticket;

  /// All that a result depends on. A change to any of it starts a run.
  struct Work {
    Image input;
    Device device;
    std::vector<Step> steps;
    bool through_host = false;
    bool cold_cache = false;

    bool operator==(const Work&) const = default;
  };

  /// On the simulator, a large picture takes three runs.
  enum class Pass : uint8_t {
    preview,    ///< Much reduced, to look like the result at once. It is the result if it is whole.
    result,     ///< Reduced as little as a short wait allows, with the counts of the true settings.
    full_size,  ///< However long that takes.
  };

  struct Submission {
    Work work;
    Pass pass = Pass::result;
  };

  [[nodiscard]] Work wanted_work() const;
  [[nodiscard]] Request make_request(Pass pass) const;
  [[nodiscard]] Request make_live_request() const;
  Ticket submit(Pass pass);
  /// Once the document's own run has come: a comparison, the full size or live timing.
  std::optional<Seconds> submit_background_work(Wants wants);
  /// Starts the measurement that settles `best`, if one is due.
  bool is_measuring_best();
  void ask_for_predictions(Wants wants);
  [[nodiscard]] Predictions::Setting prediction_setting() const;
  void note_outcome(const Report& report);
  void note_builds();
  void receive(const BackgroundEngine::Delivery& delivery);
  void receive_result(Ticket ticket, const Report& report);
  void remember_times(const Work& next);
  void receive_live_run(const Report& report);
  void show(const std::vector<StepReport>& run, bool fresh);
  [[nodiscard]] bool is_checking() const;
  std::optional<Seconds> keep_live(Wants wants);

  const Document* document_;
  const PictureLoader* loader_;
  const TimingOptions* timing_;
  Screen* screen_;

  Work submitted_;
  std::map<Ticket, Submission> under_way_;
  Ticket awaited_result_ = 0;
  Ticket shown_result_ = 0;
  Ticket full_size_run_ = 0;
  Ticket live_run_ = 0;
  Ticket compared_run_ = 0;
  Ticket measuring_run_ = 0;
  Ticket measured_result_ = 0;
  size_t compared_entry_ = 0;
  Clock::time_point submitted_at_;
  Clock::time_point next_live_run_;

  std::vector<StepReport> run_;
  std::vector<Step> asked_steps_;
  std::vector<Subject> subjects_;  ///< They stay reduced, so that the views stay quick.
  Image shown_input_;
  Device asked_device_;
  bool is_screen_lent_ = false;
  /// The screen still has the preview, since the result's distances are too large for its size.
  bool keeps_preview_ = false;
  bool awaits_scene_ = false;
  std::string run_problem_;
  std::string run_warning_;
  std::vector<sim::Finding> findings_;
  std::map<std::string, uint64_t> newest_revisions_;  ///< By the name of the file.
  std::optional<double> simulation_progress_;
  TimingHistory history_;
  std::deque<StepReport> earlier_runs_;
  CountHistory counts_;
  BuildHistory builds_;
  Comparison comparison_;
  Predictions predictions_;
  BackgroundEngine engine_;
};

}  // namespace warplens::gui
