#include "gui/state/playground.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace warplens::gui {
namespace {

constexpr Seconds simulation_time{2};
/// A run that has been reduced to that and takes this long will not end.
constexpr Seconds simulation_deadline{120};
/// For a user's own kernel on a GPU, which holds up the desktop meanwhile.
constexpr Seconds gpu_deadline{5};

std::string describe_problem(const Report& report, const std::vector<Step>& steps) {
  const bool declined = report.status == Report::Status::declined;
  if (steps.size() == 1)
    return std::format("{} {}: {}", steps[0].version, declined ? "declines" : "failed",
                       report.message);
  return (declined ? "" : "the chain failed: ") + report.message;
}

}  // namespace

Playground::Playground(const std::function<void()>& wake)
    : documents(wake, notice, std::bind_front(&Playground::on_opened, this)), engine_(wake) {}

void Playground::on_opened(const std::string& operation, const Arguments& arguments) {
  view.fit();
  view.exposure = 0;
  for (const auto& [owner, name] : std::exchange(taken_from_picture_, {}))
    scene.clear_image(owner, name);
  // Those of the command line are for the first picture.
  if (std::exchange(clicked_size_, documents.current().working.size()) != Size{})
    scene.change_clicks([](Points& clicks) { clicks.clear(); });
  if (std::exchange(keep_operation, false) || operation.empty() || scene.length() > 1) return;
  scene.choose_operation(operation);
  for (const auto& [name, value] : arguments) scene.set_argument(name, value);
}

void Playground::open(const SavedScene& saved) {
  documents.open(saved, [this, saved] {
    keep_operation = false;
    taken_from_picture_.clear();
    clicked_size_ = documents.current().working.size();
    scene.adopt_chain(saved.chain, saved.selected);
    navigation = saved.navigation;
    view.mode = saved.framing.mode;
    wanted_framing_ = saved.framing;
    if (!navigation.shows_comparison()) {
      comparison_ = {};
      compared_run_ = 0;
    } else if (!comparison_.describes(scene, documents.current().working)) {
      start_comparison();
    }
  });
}

SavedScene Playground::saved_scene() const {
  const Document& document = documents.current();
  return {.image = document.is_sample ? std::string(sample_prefix) + document.file.string()
                                      : absolute(document.file).string(),
          .layer = document.chosen_layer,
          .work_size = documents.work_size(),
          .chain = scene.chosen_steps(),
          .selected = scene.selected(),
          .navigation = navigation,
          .framing = view.framing()};
}

void Playground::load_argument(const Operation& operation, const Parameter& parameter,
                               const std::filesystem::path& file) {
  documents.read(file, [this, &parameter, &operation](const Image& image) {
    try {
      parameter.validate(image);
      scene.set_argument(operation.name, parameter.name, image);
    } catch (const UsageError& error) {
      notice.fail(error.what());
    }
  });
}

void Playground::paste(const Operation& operation, const Parameter& parameter, const Image& patch) {
  try {
    parameter.validate(patch);
  } catch (const UsageError& error) {
    notice.fail(error.what());
    return;
  }
  scene.set_argument(operation.name, parameter.name, patch);
  const Size picture = documents.current().working.size();
  for (const Parameter& place : operation.parameters) {
    if (place.type == Parameter::Type::point)
      scene.set_argument(operation.name, place.name,
                         Point{(picture.width - patch.size().width) / 2,
                               (picture.height - patch.size().height) / 2});
  }
}

void Playground::take_from_picture(const Parameter& parameter, const Image& part) {
  scene.set_argument(parameter.name, part);
  taken_from_picture_[scene.operation().name] = parameter.name;
}

void Playground::save_if_ready() {
  if (pending_save_.empty() || is_behind() || documents.loading()) return;
  const std::filesystem::path file = std::exchange(pending_save_, {});
  if (!run_.empty() && run_problem_.empty() && !run_.back().shown_picture().empty()) {
    documents.save(file, run_);
  } else {
    notice.fail(std::format("{} was not saved: these settings give no picture", file.string()));
  }
}

void Playground::follow_work_size() {
  const Size size = documents.current().working.size();
  const Size before = std::exchange(clicked_size_, size);
  if (before == size || before == Size{}) return;
  scene.change_clicks([&](Points& clicks) {
    for (Point& click : clicks) {
      click = {static_cast<int>((click.x + 0.5) * size.width / before.width),
               static_cast<int>((click.y + 0.5) * size.height / before.height)};
    }
  });
}

void Playground::take_results() {
  documents.update();
  follow_work_size();
  for (const BackgroundEngine::Delivery& delivery : engine_.collect()) receive(delivery);
  simulation_progress_.reset();
  if (is_behind() && submitted_.device.is_simulator()) simulation_progress_ = engine_.progress();
  if (!run_.empty() && view.mode == View::Mode::difference)
    display.show_reference(run_.back().verdict.reference);
}

std::optional<Seconds> Playground::submit_what_is_due() {
  const Image& input = documents.current().working;
  if (input.empty()) return {};

  if (Work wanted = wanted_work(); wanted != submitted_) {
    submitted_ = std::move(wanted);
    submitted_at_ = Clock::now();
    awaited_result_ = engine_.submit(make_request(false), false);
    under_way_[awaited_result_] = submitted_;
    live_run_ = compared_run_ = 0;
  }
  if (!documents.loading() && std::exchange(owes_comparison, false)) start_comparison();
  if (!comparison_.describes(scene, input)) {
    comparison_ = {};
    compared_run_ = 0;
  }
  if (comparison_.follow_own_versions()) compared_run_ = 0;
  save_if_ready();
  if (!is_behind() && wanted_framing_) {
    view.frame(std::exchange(wanted_framing_, {}).value_or(Framing{}));
    return Seconds(0);
  }
  if (is_behind() && submitted_.device.is_simulator()) return Seconds(0.1);  // For its progress.
  if (is_behind() || compared_run_ != 0) return {};

  // A reference that is being worked out would take a core from a CPU version's time, and another
  // checked run would take its place.
  const bool checking = is_checking();
  if (const auto entry = comparison_.next(); entry && !checking) {
    compared_entry_ = *entry;
    compared_run_ = engine_.submit(comparison_.request_for(*entry), true);
    live_run_ = 0;
    return {};
  }
  if (checking && !std::ranges::all_of(run_, &Device::is_gpu, &StepReport::device)) return {};
  return keep_live();
}

const StepReport* Playground::shown() const {
  return run_.empty() ? nullptr : &run_[std::min(scene.selected(), run_.size() - 1)];
}

std::optional<Subject> Playground::subject() const {
  const StepReport* step = shown();
  if (step == nullptr) return {};
  if (step == run_.data() && !is_simulated())
    return Subject{shown_input_, step->step, step->device};
  if (selected_input_ != step->source) selected_input_ = step->source.on(Device::cpu());
  return Subject{selected_input_, step->step, step->device};
}

bool Playground::is_simulated() const {
  return std::ranges::any_of(run_,
                             [](const StepReport& step) { return step.simulated.has_value(); });
}

bool Playground::is_checking() const {
  return !run_.empty() && run_.back().verdict.state == Verdict::State::checking;
}

bool Playground::is_current() const {
  return !documents.loading() && !awaits_scene() && !is_behind() &&
         submitted_.input == documents.current().working && submitted_.steps == scene.steps();
}

bool Playground::is_settled() const {
  return is_current() && !is_checking() && !comparison_.next();
}

float Playground::shown_scale() const {
  if (run_.empty()) return 1;
  return static_cast<float>(run_[0].size.width) / static_cast<float>(shown_input_.size().width);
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

Playground::Work Playground::wanted_work() {
  const bool on_gpu = scene.needs_gpu() && !scene.is_simulated();
  return {.input = documents.current().working,
          .device = scene.is_simulated() ? Device::simulator() : scene.device(),
          .steps = scene.steps(),
          .through_host =
              on_gpu && (scene.force_host_copy || !display.interop_problem(scene.device()).empty()),
          .cold_cache = on_gpu && scene.cold_cache};
}

Request Playground::make_request(bool live) const {
  return {.input = submitted_.input,
          .device = submitted_.device,
          .steps = submitted_.steps,
          .timing = {.cold_cache = submitted_.cold_cache, .upload_again = live, .explain = !live},
          .check = !live,
          .download = submitted_.through_host,
          .times_only = live,
          .illustrate = !live,
          .simulation = {.count = true},
          .reduce_to_take = simulation_time,
          .deadline = submitted_.device.is_simulator() ? simulation_deadline : gpu_deadline};
}

std::optional<Seconds> Playground::keep_live() {
  if (!scene.live || scene.is_simulated() || live_run_ != 0 || !run_problem_.empty()) return {};
  if (must_rest || !navigation.shows_live_times()) return {};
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
    if (delivery.ticket != shown_result_) return;
    for (size_t i = 0; i < run_.size(); ++i) run_[i].verdict = report.steps[i].verdict;
  } else if (delivery.ticket == live_run_) {
    receive_live_run(report);
  } else if (under_way_.contains(delivery.ticket)) {
    receive_result(delivery.ticket, report);
  }
}

// A result that is no longer the newest is still shown, so that the picture follows a slider.
void Playground::receive_result(Ticket ticket, const Report& report) {
  const Work work = under_way_.at(ticket);
  under_way_.erase(under_way_.begin(), under_way_.upper_bound(ticket));
  if (ticket == awaited_result_) {
    awaited_result_ = 0;
    run_problem_ = report.done() ? "" : describe_problem(report, submitted_.steps);
    findings_ = report.findings;
    for (const StepReport& step : report.steps) {
      if (step.simulated)
        std::ranges::copy(step.simulated->seen.findings, std::back_inserter(findings_));
    }
  }
  if (!report.done()) return;
  const StepReport& step = report.steps.back();
  // A wipe says little where the pixels have moved, and hides half of a patch that is being
  // dragged, or one eye of two.
  if (view.mode == View::Mode::wipe &&
      (run_.empty() || run_.back().step.operation != step.step.operation)) {
    if (std::ranges::count(find_operation(step.step.operation).parameters, Parameter::Type::point,
                           &Parameter::type) > 0 ||
        step.summary.eyes)
      view.mode = View::Mode::result;
    if (step.picture.size() != report.steps[0].size) view.mode = View::Mode::side_by_side;
  }
  remember_times(work);
  run_ = report.steps;
  asked_steps_ = work.steps;
  selected_input_ = {};
  shown_result_ = ticket;
  shown_input_ = work.input;
  for (size_t i = 0; i < run_.size(); ++i)
    counts_.add(run_[i], work.input,
                {work.steps.begin(), work.steps.begin() + static_cast<ptrdiff_t>(i) + 1});
  display.show_reference({});
  show(run_, true);
}

void Playground::remember_times(const Work& next) {
  const bool is_comparable = next.input == shown_input_ && !run_.empty() && !is_simulated();
  if (!is_comparable) earlier_runs_.clear();
  if (!is_comparable || run_.size() != 1 || history_.total().values.size() < 3) return;
  constexpr size_t most_runs = 16;
  StepReport& earlier = earlier_runs_.emplace_front(run_[0]);
  earlier.drop_images();
  earlier.total = history_.total();
  if (earlier_runs_.size() > most_runs) earlier_runs_.pop_back();
}

void Playground::receive_live_run(const Report& report) {
  live_run_ = 0;
  if (report.done()) {
    show(report.steps, false);
  } else {
    run_problem_ = describe_problem(report, submitted_.steps);
  }
}

void Playground::show(const std::vector<StepReport>& run, bool fresh) {
  const StepReport& report = run.back();
  const Image& input =
      report.picture.device().is_gpu() || is_simulated() ? run[0].source : shown_input_;
  const double display_time =
      report.shown_picture().empty() ? 0 : display.show(input, report.shown_picture());
  if (is_simulated()) return;  // It has no times.
  // A primitive's picture is drawn once, on the host, and is no stage of its runs.
  history_.add(shown_input_, run, report.picture.empty() ? 0 : display_time, fresh);
  // Resting as long as the run took leaves the machine half its time.
  constexpr Clock::duration shortest_rest = std::chrono::milliseconds(40);
  constexpr Clock::duration longest_rest = std::chrono::seconds(1);
  const Clock::time_point now = Clock::now();
  next_live_run_ = now + std::clamp(now - submitted_at_, shortest_rest, longest_rest);
}

}  // namespace warplens::gui
