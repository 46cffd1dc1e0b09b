// What the window asks the engine to do, for each kind of run.
#include <algorithm>

#include "engine/resolve.hpp"
#include "gui/state/runs.hpp"

namespace warplens::gui {
namespace {

constexpr Seconds preview_time{0.3};
constexpr Seconds frame_time{0.1};
constexpr Seconds simulation_time{2};
/// A run that has been reduced to that and takes this long will not end.
constexpr Seconds simulation_deadline{120};
/// For a user's own kernel on a GPU, which holds up the desktop meanwhile.
constexpr Seconds gpu_deadline{5};

}  // namespace

Runs::Work Runs::wanted_work() const {
  const bool on_gpu = document_->chain.needs_gpu() && !document_->chain.is_simulated();
  return {
      .input = document_->picture.working,
      .device = document_->chain.is_simulated() ? Device::simulator() : document_->chain.device(),
      .steps = document_->chain.steps(),
      .through_host = on_gpu && (timing_->force_host_copy ||
                                 !screen_->interop_problem(document_->chain.device()).empty()),
      .cold_cache = on_gpu && timing_->cold_cache};
}

Request Runs::make_request(Pass pass) const {
  Request request{
      .input = submitted_.input,
      .device = submitted_.device,
      .steps = submitted_.steps,
      .timing = {.cold_cache = submitted_.cold_cache, .explain = true},
      .checks = {.reference = true},
      .results = {.download = submitted_.through_host, .illustrate = true},
      .simulation = {.options = {.count = true}, .scales_distances = pass == Pass::preview}};
  if (pass == Pass::full_size) return request;
  request.simulation.time_budget = pass == Pass::preview ? preview_time : simulation_time;
  request.deadline = submitted_.device.is_simulator() ? simulation_deadline : gpu_deadline;
  return request;
}

Request Runs::make_live_request() const {
  Request request = make_request(Pass::preview);
  request.timing = {.cold_cache = submitted_.cold_cache, .upload_again = true};
  request.checks = {.rehearsal = false};
  request.results = {.download = submitted_.through_host, .times_only = !is_animated()};
  request.simulation.options = {.checks = false};
  request.simulation.time_budget = frame_time;
  for (Step& step : request.steps) step = with_clock_advanced(step, timing_->playback.seconds());
  return request;
}

std::optional<Request> Runs::request_for_frames() const {
  if (run_.empty() || run_.back().picture.empty() || !run_problem_.empty()) return {};
  return Request{.input = {},
                 .device = asked_device_,
                 .steps = asked_steps_,
                 .timing = for_result_only,
                 .checks = {.poison = std::ranges::any_of(run_, &StepReport::needs_survey),
                            .rehearsal = false},
                 // The simulator's own input is shown, since it has a reduced size.
                 .results = {.download = submitted_.through_host,
                             .spare_memory = !asked_device_.is_simulator()},
                 .simulation = {.options = {.checks = false},
                                .time_budget = frame_time,
                                .scales_distances = true},
                 .deadline = asked_device_.is_simulator() ? simulation_deadline : gpu_deadline};
}

}  // namespace warplens::gui
