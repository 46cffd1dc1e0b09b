#include "gui/state/figures.hpp"

#include <cmath>
#include <format>

#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "studies/study_record.hpp"

namespace warplens::gui {
namespace {

using State = FigureValue::State;

std::string describe_size(Size size) { return std::format("{}×{}", size.width, size.height); }

bool runs_on_gpu(const Step& step) {
  return find_version(step.operation, step.version).needs_gpu();
}

FigureValue value_from(const Quantity& quantity, const StepReport& report, Origin origin) {
  const double number = quantity.of(report);
  return {State::known, quantity.format(number), number, {std::move(origin)}};
}

FigureValue value_from(const Quantity& quantity, const StepReport& report) {
  return value_from(quantity, report,
                    {report.simulated ? Origin::Kind::simulated : Origin::Kind::measured,
                     report.simulated ? "an H100's limits" : device_name(report.device),
                     describe_size(report.size)});
}

FigureValue from_record(const Quantity& quantity, const Step& step) {
  const Record record = record_of(step.operation, step.arguments);
  const bool is_plain =
      step == resolve({step.operation, step.version, step.arguments}, Device::gpu(0));
  if (!record.has_these_arguments || !is_plain || !record.microseconds.contains(step.version))
    throw Error("needs a GPU: not in the record");
  StepReport report;
  report.total = {{record.microseconds.at(step.version)}};
  report.cost = find_operation(step.operation).cost(record.size, step.arguments);
  report.copy_gigabytes_per_second = record.copy_gigabytes_per_second;
  return value_from(quantity, report,
                    {Origin::Kind::recorded, record.card, describe_size(record.size)});
}

std::string key_of(const Request& request) {
  const auto* image = std::get_if<Image>(&request.input);
  std::string key = std::format("figure {} {}", image != nullptr, request.timing.cold_cache);
  for (const Step& step : request.steps)
    key += ' ' + Subject{image == nullptr ? Image() : *image, step, request.device}.key();
  return key;
}

}  // namespace

FigureValue Figures::value_of(const Figure& figure) const {
  if (is_past) {
    if (memory->contains(&figure)) return memory->at(&figure);
    // Its run is no longer on screen, and perhaps not even its picture.
    if (figure.kind != Figure::Kind::card) return {State::known, "…"};
  }
  FigureValue value = work_out(figure);
  if (memory != nullptr && value.state == State::known) (*memory)[&figure] = value;
  return value;
}

FigureValue Figures::work_out(const Figure& figure) const {
  try {
    if (figure.kind == Figure::Kind::card) return card_property(figure.property);
    if (!playground_->is_current()) return {};
    if (figure.kind == Figure::Kind::quantity) return quantity_of(figure);
    if (playground_->run_problem().empty()) throw Error("the run had no problem");
    return {State::known, playground_->run_problem()};
  } catch (const Error& error) {
    return {State::failed, error.what()};
  }
}

FigureValue Figures::card_property(const std::string& name) const {
  static const studies::Study recorded = studies::recorded_study("card");
  const Device device = playground_->scene.device();
  const auto facts = device.is_gpu() ? gpu_of(device).properties : recorded.facts;
  const Origin origin =
      device.is_gpu()
          ? Origin{Origin::Kind::measured, device_name(device)}
          : Origin{Origin::Kind::recorded, recorded.origin.substr(0, recorded.origin.find(','))};
  for (const auto& [property, value] : facts) {
    if (property == name) return {State::known, value, 0, {origin}};
  }
  throw Error("the card does not tell");
}

FigureValue Figures::quantity_of(const Figure& figure) const {
  const Device device = playground_->scene.device();
  std::vector<Step> steps;
  for (const Step& step : figure.steps) {
    Scene scene = playground_->scene;
    scene.adopt(step);
    steps.push_back(step.version == best_version ? scene.step() : resolve(step, Device::gpu(0)));
  }
  const Quantity& quantity = *figure.quantity;
  const bool beside_record = !device.is_gpu() && (std::ranges::any_of(steps, runs_on_gpu) ||
                                                  playground_->navigation.shows_comparison());
  std::vector<FigureValue> values;
  for (const Step& step : steps) {
    switch (quantity.source) {
      case Quantity::Source::clock: values.push_back(timed(quantity, step, beside_record)); break;
      case Quantity::Source::simulator: values.push_back(counted(quantity, step)); break;
      case Quantity::Source::launches: values.push_back(launched(quantity, step)); break;
    }
  }
  if (std::ranges::count(values, State::waiting, &FigureValue::state) > 0) return {};
  FigureValue value = values[0];
  if (values.size() == 1) return value;
  if (values[1].number == 0) throw Error("nothing to divide by");
  value.number /= values[1].number;
  value.text = value.number < 9.95
                   ? std::format("{:.{}f}", value.number, value.number < 1.5 ? 2 : 1)
                   : three_figures(std::round(value.number));
  value.origins.merge(values[1].origins);
  return value;
}

FigureValue Figures::timed(const Quantity& quantity, const Step& step, bool beside_record) const {
  if (beside_record && runs_on_gpu(step)) return from_record(quantity, step);
  const Navigation& navigation = playground_->navigation;
  if (navigation.shows_comparison()) {
    for (const Comparison::Entry& entry : playground_->comparison().entries()) {
      if (entry.report && entry.report->step == step) return value_from(quantity, *entry.report);
    }
    if (playground_->comparison().next()) return {};
  }
  if (!beside_record && navigation.shows_live_times() && is_on_screen(step) &&
      !playground_->is_simulated()) {
    StepReport live = *playground_->shown();
    live.total = playground_->history().of_step(scene_->selected);
    return value_from(quantity, live);
  }
  const Scene& scene = playground_->scene;
  for (const StepReport& earlier : playground_->earlier_runs()) {
    const bool is_alike = !runs_on_gpu(step) || (earlier.device == scene.device() &&
                                                 earlier.cold_cache == scene.cold_cache);
    if (earlier.step == step && is_alike && !beside_record && scene_->selected == 0)
      return value_from(quantity, earlier);
  }
  Request request = request_for(step);
  if (!request.device.is_gpu() && std::ranges::any_of(request.steps, runs_on_gpu))
    beside_record = true;
  if (beside_record) {
    request.input = record_of(step.operation, step.arguments).size;
    request.steps = {step};
  }
  request.timing = {.samples = 15,
                    .budget = Seconds(0.5),
                    .cold_cache = playground_->scene.cold_cache,
                    .explain = true,
                    .limit = Seconds(20)};
  return ask(quantity, request);
}

FigureValue Figures::counted(const Quantity& quantity, const Step& step) const {
  if (!runs_on_gpu(step)) throw Error(step.version + " has no kernels");
  Request request = request_for(step);
  const StepReport* known =
      playground_->counts().newest(std::span(request.steps).first(scene_->selected),
                                   [&](const Step& run) { return run == step; });
  if (known != nullptr && playground_->is_simulated()) return value_from(quantity, *known);
  request.input = playground_->documents.current().original;
  request.device = Device::simulator();
  request.simulation = {.checks = false, .count = true};
  request.reduce_to_take = Seconds(2);
  return ask(quantity, request);
}

FigureValue Figures::launched(const Quantity& quantity, const Step& step) const {
  if (!playground_->scene.device().is_gpu()) return counted(quantity, step);
  if (is_on_screen(step)) return value_from(quantity, *playground_->shown());
  Request request = request_for(step);
  request.timing.explain = true;
  return ask(quantity, request);
}

FigureValue Figures::ask(const Quantity& quantity, const Request& request) const {
  if (!playground_->is_settled()) return {};  // Or each would spoil the other's times.
  const auto answer = inquirer_->ask(std::format("{} {}", key_of(request), request.timing.samples),
                                     [request](Runner& runner, const CancelToken& cancel) {
                                       StepReport report = run_for_answer(runner, request, cancel);
                                       report.drop_images();
                                       return report;
                                     });
  if (!answer.problem.empty()) throw Error(answer.problem);
  return answer.value ? value_from(quantity, *answer.value) : FigureValue{};
}

Request Figures::request_for(const Step& step) const {
  Scene scene = playground_->scene;
  scene.adopt_chain(scene_->chain, scene_->selected);
  std::vector<Step> steps = scene.steps();
  steps.resize(scene_->selected);
  steps.push_back(step);
  return {
      .input = playground_->documents.current().working, .device = scene.device(), .steps = steps};
}

bool Figures::is_on_screen(const Step& step) const {
  const Scene& scene = playground_->scene;
  return playground_->run_problem().empty() && playground_->shown() != nullptr &&
         scene.selected() == scene_->selected && scene.step() == step;
}

}  // namespace warplens::gui
