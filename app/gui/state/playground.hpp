#pragma once

#include <map>
#include <optional>

#include "gui/display/display.hpp"
#include "gui/display/view.hpp"
#include "gui/state/comparison.hpp"
#include "gui/state/count_history.hpp"
#include "gui/state/documents.hpp"
#include "gui/state/scene.hpp"
#include "gui/state/subject.hpp"
#include "gui/state/timing_history.hpp"
#include "worker/background_engine.hpp"

namespace warplens::gui {

/// The window's state. Panels change the scene and read the results, and this turns the one into
/// requests and reports into the other.
class Playground {
 public:
  /// `wake` is called from other threads when there is something new to draw.
  explicit Playground(const std::function<void()>& wake);

  Scene scene;
  View view;
  Navigation navigation;
  /// Of recent frames, without the wait for the screen.
  Samples frame_times;
  Notice notice;
  Display display;
  /// Set while a filter named on the command line must outlast the opening of the first image.
  bool keep_operation = false;
  /// Set until there is a picture for the comparison that the command line asked for.
  bool owes_comparison = false;
  /// What the views keep back, since it would give a lesson's answers away.
  enum class Secrecy : uint8_t {
    none,
    in_lesson,  ///< The kernels' comments, and the times of versions that have not run.
    asking,     ///< Also the figures of other versions, and of a warp's other accesses.
  };
  Secrecy secrecy = Secrecy::none;
  std::string typed_host;  ///< In the Device tab.
  /// Set while something else is being measured, which live timing would disturb.
  bool must_rest = false;
  /// Of the text of the user's own files as it stands, by their names.
  std::map<std::string, uint64_t> newest_revisions;
  Documents documents;

  /// Before the panels: takes in what the other threads have finished.
  void take_results();
  /// After the panels. Returns how soon it wants another frame, unless only events matter.
  std::optional<Seconds> submit_what_is_due();

  /// Takes over its picture, chain and view, all in one frame.
  void open(const SavedScene& saved);
  [[nodiscard]] SavedScene saved_scene() const;

  /// Saves the result of the scene as it stands, waiting for it if need be.
  void save(const std::filesystem::path& file) { pending_save_ = file; }
  void load_argument(const Operation& operation, const Parameter& parameter,
                     const std::filesystem::path& file);
  /// Sets an image parameter, and puts it in the middle of the picture.
  void paste(const Operation& operation, const Parameter& parameter, const Image& patch);
  /// Sets an image parameter to a part of the picture, until another picture is opened.
  void take_from_picture(const Parameter& parameter, const Image& part);

  /// Though nothing has changed: after a lost link, for one.
  void run_again() { submitted_ = {}; }

  void start_comparison();
  void stop_comparison();

  /// The run whose picture is on screen, step by step. Empty before the first.
  [[nodiscard]] const std::vector<StepReport>& run() const { return run_; }
  /// Its steps as they were asked for, before the simulator scaled any argument.
  [[nodiscard]] const std::vector<Step>& asked_steps() const { return asked_steps_; }
  /// Its last step, which made the picture, and its selected one, which the views explain. Or null.
  [[nodiscard]] const StepReport* result() const { return run_.empty() ? nullptr : &run_.back(); }
  [[nodiscard]] const StepReport* shown() const;
  [[nodiscard]] std::optional<Subject> subject() const;
  /// Whether any of that run was simulated, so that it has no times.
  [[nodiscard]] bool is_simulated() const;
  /// Whether a scene was opened whose picture has not come.
  [[nodiscard]] bool awaits_scene() const { return wanted_framing_.has_value(); }
  /// Whether the run on screen, or its problem, is that of the scene as it stands.
  [[nodiscard]] bool is_current() const;
  /// Whether nothing is being loaded, run, checked or compared, but for live timing.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] const TimingHistory& history() const { return history_; }
  /// Of single steps on this picture, newest first, with the times that they last showed.
  [[nodiscard]] const std::deque<StepReport>& earlier_runs() const { return earlier_runs_; }
  [[nodiscard]] const CountHistory& counts() const { return counts_; }
  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  /// Whether the picture is of other settings than the scene's, whose run is on its way.
  [[nodiscard]] bool is_behind() const { return awaited_result_ != 0; }
  /// How far the simulator has come with that run, from 0 to 1, if it is running there.
  [[nodiscard]] std::optional<double> simulation_progress() const { return simulation_progress_; }
  /// The picture on screen over the document's, which is 1 unless the simulator reduced it.
  [[nodiscard]] float shown_scale() const;
  /// Whether the picture on screen was made of the current document.
  [[nodiscard]] bool shows_document() const { return shown_input_ == documents.current().working; }
  /// Whether a step ran an own file's older text.
  [[nodiscard]] bool is_stale(const Step& step) const {
    return step.revision != 0 && newest_revisions.contains(step.version) &&
           newest_revisions.at(step.version) != step.revision;
  }
  /// The simulator's, of the scene's own run, whether or not that ended.
  [[nodiscard]] const std::vector<sim::Finding>& findings() const { return findings_; }
  /// Why the scene's own run gave no picture.
  [[nodiscard]] const std::string& run_problem() const { return run_problem_; }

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

  void on_opened(const std::string& operation, const Arguments& arguments);
  void follow_work_size();
  void save_if_ready();
  Work wanted_work();
  [[nodiscard]] Request make_request(bool live) const;
  void receive(const BackgroundEngine::Delivery& delivery);
  void receive_result(Ticket ticket, const Report& report);
  void remember_times(const Work& next);
  void receive_live_run(const Report& report);
  void show(const std::vector<StepReport>& run, bool fresh);
  [[nodiscard]] bool is_checking() const;
  std::optional<Seconds> keep_live();

  Work submitted_;
  std::map<Ticket, Work> under_way_;
  Ticket awaited_result_ = 0;
  Ticket shown_result_ = 0;
  Ticket live_run_ = 0;
  Ticket compared_run_ = 0;
  size_t compared_entry_ = 0;
  Clock::time_point submitted_at_;
  Clock::time_point next_live_run_;

  std::vector<StepReport> run_;
  std::vector<Step> asked_steps_;
  Image shown_input_;
  mutable Image selected_input_;  ///< A later step's, brought to the host when a view first asks.
  std::optional<Framing> wanted_framing_;  ///< For when an opened scene's picture has come.
  std::string run_problem_;
  std::vector<sim::Finding> findings_;
  std::filesystem::path pending_save_;
  std::map<std::string, std::string> taken_from_picture_;  ///< Parameters, by operation.
  Size clicked_size_;  ///< Of the picture to which the scene's clicks refer.
  std::optional<double> simulation_progress_;
  TimingHistory history_;
  std::deque<StepReport> earlier_runs_;
  CountHistory counts_;
  Comparison comparison_;
  BackgroundEngine engine_;
};

}  // namespace warplens::gui
