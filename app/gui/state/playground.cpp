#include "gui/state/playground.hpp"

#include <format>
#include <utility>

namespace warplens::gui {
namespace {

constexpr Seconds simulation_time{2};
/// A run that has been reduced to that and takes this long will not end.
constexpr Seconds simulation_deadline{120};

}  // namespace

Playground::Playground(const std::function<void()>& wake)
    : documents(wake, notice, std::bind_front(&Playground::on_opened, this)), engine_(wake) {}

void Playground::on_opened(const std::string& operation, const Arguments& arguments) {
  view.fit();
  view.exposure = 0;
  for (const auto& [owner, name] : std::exchange(taken_from_picture_, {}))
    scene.set_argument(owner, name, Image());
  if (std::exchange(keep_operation, false) || operation.empty()) return;
  scene.choose_operation(operation);
  for (const auto& [name, value] : arguments) scene.set_argument(name, value);
}

void Playground::load_argument(const Parameter& parameter, const std::filesystem::path& file) {
  documents.read(file, [this, &parameter, operation = scene.operation().name](const Image& image) {
    try {
      parameter.validate(image);
      scene.set_argument(operation, parameter.name, image);
    } catch (const UsageError& error) {
      notice.fail(error.what());
    }
  });
}

void Playground::take_from_picture(const Parameter& parameter, const Image& part) {
  scene.set_argument(parameter.name, part);
  taken_from_picture_[scene.operation().name] = parameter.name;
}

void Playground::save_if_ready() {
  if (pending_save_.empty() || is_behind() || documents.loading()) return;
  const std::filesystem::path file = std::exchange(pending_save_, {});
  if (shown_ && run_problem_.empty() && !shown_->shown_picture().empty()) {
    documents.save(file, *shown_);
  } else {
    notice.fail(std::format("{} was not saved: these settings give no picture", file.string()));
  }
}

void Playground::take_results() {
  documents.update();
  for (const BackgroundEngine::Delivery& delivery : engine_.collect()) receive(delivery);
  simulation_progress_.reset();
  if (is_behind() && submitted_.device.is_simulator()) simulation_progress_ = engine_.progress();
  if (shown_ && view.mode == View::Mode::difference)
    display.show_reference(shown_->verdict.reference);
}

std::optional<Seconds> Playground::submit_what_is_due() {
  const Image& input = documents.current().working;
  if (input.empty()) return {};

  if (Settings wanted = wanted_settings(); wanted != submitted_) {
    submitted_ = std::move(wanted);
    submitted_at_ = Clock::now();
    awaited_result_ = engine_.submit(make_request(false), false);
    under_way_[awaited_result_] = submitted_;
    live_run_ = compared_run_ = 0;
    if (!comparison_.describes(scene, input)) comparison_ = {};
  }
  save_if_ready();
  if (is_behind() && submitted_.device.is_simulator()) return Seconds(0.1);  // For its progress.
  if (is_behind() || compared_run_ != 0) return {};

  // A reference that is being worked out would take a core from a CPU version's time, and another
  // checked run would take its place.
  const bool checking = shown_ && shown_->verdict.state == Verdict::State::checking;
  if (const auto entry = comparison_.next(); entry && !checking) {
    compared_entry_ = *entry;
    compared_run_ = engine_.submit(comparison_.request_for(*entry), true);
    live_run_ = 0;
    return {};
  }
  if (checking && !shown_->device.is_gpu()) return {};
  return keep_live();
}

std::optional<Subject> Playground::subject() const {
  if (!shown_) return {};
  return Subject{shown_->simulated ? shown_->source : shown_input_, shown_->step, shown_->device};
}

float Playground::shown_scale() const {
  if (!shown_) return 1;
  return static_cast<float>(shown_->size.width) / static_cast<float>(shown_input_.size().width);
}

void Playground::start_comparison() {
  if (documents.current().working.empty()) return;
  comparison_.start(scene, documents.current().working);
  compared_run_ = 0;
}

void Playground::stop_comparison() {
  comparison_.stop();
  compared_run_ = 0;
}

Playground::Settings Playground::wanted_settings() {
  const bool on_gpu = scene.version().needs_gpu() && !scene.is_simulated();
  return {.input = documents.current().working,
          .device = scene.is_simulated() ? Device::simulator() : scene.device(),
          .step = scene.step(),
          .through_host =
              on_gpu && (scene.force_host_copy || !display.interop_problem(scene.device()).empty()),
          .cold_cache = on_gpu && scene.cold_cache};
}

Request Playground::make_request(bool live) const {
  return {.input = submitted_.input,
          .device = submitted_.device,
          .steps = {submitted_.step},
          .timing = {.cold_cache = submitted_.cold_cache, .upload_again = live, .explain = !live},
          .check = !live,
          .download = submitted_.through_host,
          .illustrate = !live,
          .simulation = {.count = true},
          .reduce_to_take = simulation_time,
          .deadline = simulation_deadline};
}

std::optional<Seconds> Playground::keep_live() {
  if (!scene.live || scene.is_simulated() || live_run_ != 0 || !run_problem_.empty()) return {};
  if (!navigation.shows_live_times()) return {};  // It would disturb the other views' measurements.
  const Clock::time_point now = Clock::now();
  if (now < next_live_run_) return next_live_run_ - now;
  submitted_at_ = now;
  live_run_ = engine_.submit(make_request(true), true);
  return {};
}

void Playground::receive(const BackgroundEngine::Delivery& delivery) {
  const Report& report = delivery.report;
  if (delivery.ticket == compared_run_) {
    if (report.done() && !delivery.is_verdict) return;
    comparison_.record(compared_entry_, report);
    compared_run_ = 0;
  } else if (delivery.is_verdict) {
    if (shown_ && delivery.ticket == shown_result_) shown_->verdict = report.steps.back().verdict;
  } else if (delivery.ticket == live_run_) {
    receive_live_run(report);
  } else if (under_way_.contains(delivery.ticket)) {
    receive_result(delivery.ticket, report);
  }
}

// A result that is no longer the newest is still shown, so that the picture follows a slider.
void Playground::receive_result(Ticket ticket, const Report& report) {
  const Settings settings = under_way_.at(ticket);
  under_way_.erase(under_way_.begin(), under_way_.upper_bound(ticket));
  if (ticket == awaited_result_) {
    awaited_result_ = 0;
    const char* verb = report.status == Report::Status::declined ? "declines" : "failed";
    run_problem_ = report.done()
                       ? ""
                       : std::format("{} {}: {}", submitted_.step.version, verb, report.message);
  }
  if (!report.done()) return;
  const StepReport& step = report.steps.back();
  // A wipe says little where the pixels have moved, and hides half of a patch that is being
  // dragged.
  if (view.mode == View::Mode::wipe && (!shown_ || shown_->step.operation != step.step.operation)) {
    if (step.step.arguments.contains("offset")) view.mode = View::Mode::result;
    if (step.picture.size() != step.size) view.mode = View::Mode::side_by_side;
  }
  shown_ = step;
  shown_result_ = ticket;
  shown_input_ = settings.input;
  counts_.add(step, settings.input, settings.step.arguments);
  display.show_reference({});
  show(*shown_, true);
}

void Playground::receive_live_run(const Report& report) {
  live_run_ = 0;
  if (report.done()) {
    show(report.steps.back(), false);
  } else {
    run_problem_ = std::format("{} failed: {}", submitted_.step.version, report.message);
  }
}

void Playground::show(const StepReport& report, bool fresh) {
  const Image& input =
      report.picture.device().is_gpu() || report.simulated ? report.source : shown_input_;
  const double display_time =
      report.shown_picture().empty() ? 0 : display.show(input, report.shown_picture());
  if (report.simulated) return;  // It has no times.
  // A primitive's picture is drawn once, on the host, and is no stage of its runs.
  history_.add(report, report.picture.empty() ? 0 : display_time, fresh);
  // Resting as long as the run took leaves the machine half its time.
  constexpr Clock::duration shortest_rest = std::chrono::milliseconds(40);
  constexpr Clock::duration longest_rest = std::chrono::seconds(1);
  const Clock::time_point now = Clock::now();
  next_live_run_ = now + std::clamp(now - submitted_at_, shortest_rest, longest_rest);
}

}  // namespace warplens::gui
