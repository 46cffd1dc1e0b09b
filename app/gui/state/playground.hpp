#pragma once

#include <map>
#include <optional>

#include "gui/display/display.hpp"
#include "gui/display/view.hpp"
#include "gui/state/comparison.hpp"
#include "gui/state/count_history.hpp"
#include "gui/state/documents.hpp"
#include "gui/state/navigation.hpp"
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
  Documents documents;

  /// Before the panels: takes in what the other threads have finished.
  void take_results();
  /// After the panels. Returns how soon it wants another frame, unless only events matter.
  std::optional<Seconds> submit_what_is_due();

  /// Saves the result of the scene as it stands, waiting for it if need be.
  void save(const std::filesystem::path& file) { pending_save_ = file; }
  void load_argument(const Parameter& parameter, const std::filesystem::path& file);
  /// Sets an image parameter to a part of the picture, until another picture is opened.
  void take_from_picture(const Parameter& parameter, const Image& part);

  void start_comparison();
  void stop_comparison();

  /// The run whose picture is on screen.
  [[nodiscard]] const std::optional<StepReport>& shown() const { return shown_; }
  [[nodiscard]] std::optional<Subject> subject() const;
  [[nodiscard]] const TimingHistory& history() const { return history_; }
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
  /// Why the scene's own run gave no picture.
  [[nodiscard]] const std::string& run_problem() const { return run_problem_; }

 private:
  using Ticket = BackgroundEngine::Ticket;

  /// All that a result depends on. A change to any of it starts a run.
  struct Settings {
    Image input;
    Device device;
    Step step;
    bool through_host = false;
    bool cold_cache = false;

    bool operator==(const Settings&) const = default;
  };

  void on_opened(const std::string& operation, const Arguments& arguments);
  void save_if_ready();
  Settings wanted_settings();
  [[nodiscard]] Request make_request(bool live) const;
  void receive(const BackgroundEngine::Delivery& delivery);
  void receive_result(Ticket ticket, const Report& report);
  void receive_live_run(const Report& report);
  void show(const StepReport& report, bool fresh);
  std::optional<Seconds> keep_live();

  Settings submitted_;
  std::map<Ticket, Settings> under_way_;
  Ticket awaited_result_ = 0;
  Ticket shown_result_ = 0;
  Ticket live_run_ = 0;
  Ticket compared_run_ = 0;
  size_t compared_entry_ = 0;
  Clock::time_point submitted_at_;
  Clock::time_point next_live_run_;

  std::optional<StepReport> shown_;
  Image shown_input_;
  std::string run_problem_;
  std::filesystem::path pending_save_;
  std::map<std::string, std::string> taken_from_picture_;  ///< Parameters, by operation.
  std::optional<double> simulation_progress_;
  TimingHistory history_;
  CountHistory counts_;
  Comparison comparison_;
  BackgroundEngine engine_;
};

}  // namespace warplens::gui
