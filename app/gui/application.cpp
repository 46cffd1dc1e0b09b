#include "gui/application.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "engine/gpus.hpp"
#include "worker/remote_worker.hpp"

namespace warplens::gui {

Application::Application(const Start& start)
    : loop_(start.window_size, preferences_.stored().window_size, start.is_offscreen),
      playground_(glfwPostEmptyEvent, display_),
      classroom_(playground_),
      layout_(glfwPostEmptyEvent, playground_, classroom_, display_) {
  take_settings(start);
  playground_.window.navigation = start.navigation;
  if (start.navigation.shows_comparison()) playground_.compare_when_loaded();
  if (start.step) playground_.document.chain.adopt(*start.step);
  playground_.loader.keep_operation(start.step.has_value());
  if (playground_.window.appearance.shows_welcome) {
    // The slowest version, and a blur that cannot be overlooked.
    playground_.document.chain.adopt({"blur", "cpu-serial", {{"radius", 6}, {"sigma", 4.0}}});
    playground_.loader.keep_operation();
  }
  classroom_.opens_exercises = !start.is_offscreen;
  if (start.lesson != nullptr) classroom_.open_shipped(*start.lesson, start.lesson_step);
  for (const NamedCode& code : start.code) playground_.source_files.open(code.file, code.operation);
  if (start.allows_code) classroom_.allow_code_once();
  classroom_.open(start.files, start.lesson_step, start.layer);
  // Opening a .cu file shows the editor, unless another view was asked for.
  if (start.navigation != Navigation()) playground_.window.navigation = start.navigation;

  if (start.is_offscreen) return;
  loop_.show([this](const std::vector<std::filesystem::path>& files) { classroom_.open(files); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): comparing two variants never throws.
Application::~Application() {
  speaker_.reset();
  loop_.make_current();
  kept_size_ = loop_.window().windowed_size();
  keep_settings();
}

void Application::take_settings(const Start& start) {
  const Settings& stored = preferences_.stored();
  remote_program() = stored.remote_command;
  Chain& chain = playground_.document.chain;
  playground_.window.appearance = {.theme = start.theme.value_or(stored.theme),
                                   .is_presenting = start.presenting,
                                   .shows_notes = start.shows_notes,
                                   .shows_welcome = start.may_welcome && stored.welcome};
  has_welcomed_ = playground_.window.appearance.shows_welcome;
  playground_.window.timing.live = stored.live || start.is_offscreen;
  playground_.window.timing.cold_cache = stored.cold_cache;
  chain.choose_device(start.device ? *start.device : survey_gpus().choose("auto"));
  try {
    if (const Device chosen = start.device ? *start.device : survey_gpus().choose(stored.device);
        chosen != chain.device()) {
      chain.choose_device(chosen);
      playground_.window.notice.inform("As chosen under Device, this runs on: " +
                                       device_name(chosen));
    }
  } catch (const Error& error) {
    playground_.window.notice.inform(std::string("The device of the settings is not used: ") +
                                     error.what());
  }
  if (!preferences_.problem().empty()) playground_.window.notice.warn(preferences_.problem());
  kept_size_ = loop_.window().size();
  keep_settings();
}

void Application::keep_settings() {
  const Chain& chain = playground_.document.chain;
  const bool is_default = survey_gpus().choose("auto") == chain.device();
  preferences_.follow(
      {playground_.window.appearance.theme, is_default ? "auto" : option_for(chain.device()),
       playground_.window.timing.live, playground_.window.timing.cold_cache, kept_size_,
       !has_welcomed_ || playground_.window.appearance.shows_welcome},
      playground_.saver);
}

void Application::frame() {
  update();
  if (loop_.is_minimised()) return;
  const Clock::time_point start = Clock::now();
  loop_.paint();
  std::vector<double>& times = playground_.window.frame_times.values;
  if (!times.empty()) times.back() += microseconds_since(start);
  loop_.swap_buffers();
  if (!speaker_) return;
  speaker_->paint();
  loop_.make_current();
}

void Application::update() {
  loop_.wait(time_to_next_frame());
  if (loop_.is_minimised()) {
    playground_wait_.reset();
    return;
  }
  const Clock::time_point start = Clock::now();
  lay_out();
  std::vector<double>& times = playground_.window.frame_times.values;
  times.push_back(microseconds_since(start));
  if (times.size() > TimingHistory::length) times.erase(times.begin());
}

std::optional<Seconds> Application::time_to_next_frame() const {
  std::optional<Seconds> wait = playground_wait_;
  const auto wake_within = [&](Seconds time) { wait = std::min(wait.value_or(time), time); };
  const PageSet& views = layout_.pages;
  if (views.queries.is_busy() || views.inside.is_playing()) wake_within(Seconds(0.05));
  if (playground_.window.notice.fades()) wake_within(Seconds(0.25));
  if (speaker_) wake_within(Seconds(0.5));  // For its clock.
  return wait;
}

void Application::update_speaker_window() {
  Appearance& appearance = playground_.window.appearance;
  const bool is_wanted = appearance.shows_notes && classroom_.lesson() != nullptr;
  if (!is_wanted && !speaker_) return;
  try {
    if (!is_wanted) speaker_.reset();
    if (is_wanted && !speaker_) speaker_.emplace(loop_.window());
    if (speaker_ && speaker_->update(classroom_, layout_.lesson_panel.step_text(), appearance))
      loop_.animate_for(std::chrono::milliseconds(300));
  } catch (const Error& error) {
    appearance.shows_notes = false;
    playground_.window.notice.fail(std::string("The notes cannot be shown: ") + error.what());
  }
  loop_.make_current();
}

void Application::lay_out() {
  const Picture& picture = playground_.document.picture;
  AsyncQueries& queries = layout_.pages.queries;
  classroom_.update();
  playground_.begin_frame();
  if (std::exchange(picture_id_, picture.original.id()) != picture.original.id())
    queries.forget_answers();
  loop_.follow(playground_.window.appearance);
  layout_.dialogs.export_chart();
  loop_.lay_out([this] { layout_.draw(); });
  update_speaker_window();

  const bool was_busy = queries.is_busy();
  queries.end_frame();
  // A view that has just got its answer needs further frames to settle its layout.
  if (was_busy && !queries.is_busy()) loop_.animate_for(std::chrono::milliseconds(200));
  keep_settings();
  playground_wait_ = playground_.end_frame(
      {.is_editing = ImGui::IsAnyMouseDown(), .is_measuring = queries.is_busy()});
  loop_.set_title(picture.title);
}

Image Application::screenshot() {
  lay_out();
  return loop_.screenshot();
}

Image Application::screenshot_when_settled() {
  constexpr std::chrono::seconds time_for_samples{2};
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;  // Or a tooltip might be in the picture.
  std::optional<Clock::time_point> enough;
  while (!enough || Clock::now() < *enough) {
    update();
    if (!is_open()) throw Error("the window was closed before the screenshot");
    if (playground_.window.notice.is_error()) throw Error(playground_.window.notice.message());
    // A lesson may show a refusal on purpose.
    if (!playground_.runs.run_problem().empty() && classroom_.lesson() == nullptr)
      throw Error(playground_.runs.run_problem());
    if (!enough && playground_.runs.is_settled() && !playground_.source_files.is_building() &&
        !layout_.pages.queries.is_busy()) {
      enough = Clock::now() + time_for_samples;
      loop_.animate_for(time_for_samples);
    }
  }
  return screenshot();
}

}  // namespace warplens::gui
