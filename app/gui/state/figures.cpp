#include "gui/state/figures.hpp"

#include <cmath>
#include <format>

#include "cards/chosen_card.hpp"
#include "engine/gpus.hpp"
#include "engine/resolve.hpp"
#include "gui/state/descriptions.hpp"
#include "gui/state/record.hpp"
#include "studies/study_record.hpp"

namespace warplens::gui {
namespace {

using State = FigureValue::State;

std::string describe_size(Size size) { return std::format("{}×{}", size.width, size.height); }

bool runs_on_gpu(const Step& step) {
  return find_version(step.operation, step.version).needs_gpu();
}

bool is_closed_library(const Step& step) { return runs_on_gpu(step) && !can_be_predicted(step); }

FigureValue value_from(const Quantity& quantity, const StepReport& report, Origin origin) {
  const double number = quantity.of(report);
  return {State::known, quantity.format(number), number, {std::move(origin)}};
}

FigureValue value_from(const Quantity& quantity, const StepReport& report) {
  if (report.is_prediction) {
    const bool is_rough =
        report.simulated && !summarise_predictions(report.simulated->seen.launches).caveats.empty();
    return value_from(
        quantity, report,
        {Origin::Kind::predicted, predicted_card(report), describe_size(report.size), is_rough});
  }
  return value_from(quantity, report,
                    {report.simulated ? Origin::Kind::simulated : Origin::Kind::measured,
                     report.simulated ? cards::chosen_limits() : describe_device(report),
                     describe_size(report.size)});
}

FigureValue from_record(const Quantity& quantity, const Step& step) {
  const Record record = record_of(step.operation, step.arguments);
  const bool is_plain =
      step == resolve({step.operation, step.version, step.arguments}, Device::gpu(0));
  if (!record.has_these_arguments || !is_plain || !record.microseconds.contains(step.version))
    throw Error(step.version + " cannot be predicted, and was not recorded with these settings");
  StepReport report;
  report.total = {{record.microseconds.at(step.version)}};
  report.cost = find_operation(step.operation).cost(record.size, step.arguments);
  report.copy_gigabytes_per_second = record.copy_gigabytes_per_second;
  return value_from(quantity, report,
                    {Origin::Kind::recorded, record.card, describe_size(record.size)});
}

StepReport run_for_figure(const Request& request, Runner& runner, const CancelToken& cancel) {
  StepReport report = run_for_answer(runner, request, cancel);
  report.drop_images();
  return report;
}

StepReport measure_time(const FigureWork& work, Runner& runner, const CancelToken& cancel) {
  const Timing timing{.samples = 15,
                      .budget = Seconds(0.5),
                      .cold_cache = work.cold_cache,
                      .explain = true,
                      .limit = Seconds(20)};
  return run_for_figure(
      {.input = work.input, .device = work.device, .steps = work.steps, .timing = timing}, runner,
      cancel);
}

StepReport predict_time(const FigureWork& work, Runner& runner, const CancelToken& cancel) {
  return run_for_figure(
      prediction_request(work.input, work.steps.back(), work.cold_cache, work.card), runner,
      cancel);
}

StepReport measure_launches(const FigureWork& work, Runner& runner, const CancelToken& cancel) {
  return run_for_figure({.input = work.input,
                         .device = work.device,
                         .steps = work.steps,
                         .timing = {.explain = true}},
                        runner, cancel);
}

StepReport measure_counts(const FigureWork& work, Runner& runner, const CancelToken& cancel) {
  const Simulation simulation{.options = {.checks = false, .count = true},
                              .time_budget = Seconds(2)};
  return run_for_figure({.input = work.input,
                         .device = Device::simulator(),
                         .steps = work.steps,
                         .simulation = simulation},
                        runner, cancel);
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
    if (!runs_->is_current()) return {};
    if (figure.kind == Figure::Kind::quantity) return quantity_of(figure);
    if (runs_->run_problem().empty()) throw Error("the run had no problem");
    return {State::known, runs_->run_problem()};
  } catch (const Error& error) {
    return {State::failed, error.what()};
  }
}

FigureValue Figures::card_property(const std::string& name) const {
  static const studies::Study recorded = studies::recorded_study("card");
  const Device device = document_->chain.device();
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

Step Figures::resolved(const Step& step) const {
  Chain chain = document_->chain;
  chain.adopt(step);
  return step.version == best_version ? chain.step() : resolve(step, Device::gpu(0));
}

FigureValue Figures::quantity_of(const Figure& figure) const {
  const Device device = document_->chain.device();
  std::vector<Step> steps;
  steps.reserve(figure.steps.size());
  for (const Step& step : figure.steps) steps.push_back(resolved(step));
  const Quantity& quantity = *figure.quantity;
  const bool beside_record = !device.is_gpu() && std::ranges::any_of(steps, is_closed_library);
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

const StepReport* Figures::earlier_run_of(const Step& step) const {
  if (scene_->selected != 0) return nullptr;
  for (const StepReport& earlier : runs_->earlier_runs()) {
    const bool is_alike = !runs_on_gpu(step) || (earlier.device == document_->chain.device() &&
                                                 earlier.cold_cache == window_->timing.cold_cache);
    if (earlier.step == step && is_alike) return &earlier;
  }
  return nullptr;
}

const FigureValue* Figures::seen_in_question(const Quantity& quantity, const Step& step) const {
  if (just_seen == nullptr) return nullptr;
  for (const auto& [figure, value] : *just_seen) {
    if (figure->quantity == &quantity && figure->steps.size() == 1 &&
        resolved(figure->steps[0]) == step)
      return &value;
  }
  return nullptr;
}

FigureValue Figures::timed(const Quantity& quantity, const Step& step, bool beside_record) const {
  if (beside_record && is_closed_library(step)) return from_record(quantity, step);
  const Navigation& navigation = window_->navigation;
  if (navigation.shows_comparison() && !beside_record) {
    for (const Comparison::Entry& entry : runs_->comparison().entries()) {
      if (entry.report && entry.report->step == step) return value_from(quantity, *entry.report);
    }
    if (runs_->comparison().next()) return {};
  }
  if (!beside_record && navigation.shows_live_times() && is_on_screen(step) &&
      !runs_->is_simulated()) {
    StepReport live = *runs_->shown();
    live.total = runs_->history().of_step(scene_->selected);
    return value_from(quantity, live);
  }
  if (const FigureValue* seen = beside_record ? nullptr : seen_in_question(quantity, step))
    return *seen;
  if (const StepReport* earlier = beside_record ? nullptr : earlier_run_of(step))
    return value_from(quantity, *earlier);
  FigureWork work = work_for(step);
  work.cold_cache = window_->timing.cold_cache;
  if (work.device.is_gpu()) return ask(quantity, measure_time, work);
  const Predictions::Entry* known = beside_record ? nullptr : runs_->predictions().find(step);
  if (known != nullptr && known->report) return value_from(quantity, *known->report);
  work.steps = {step};
  work.card = runs_->predictions().setting().card;
  if (beside_record) {
    const Record record = record_of(step.operation, step.arguments);
    work.input = record.size;
    work.card = shipped_card_of(record.card);
  }
  return ask(quantity, runs_on_gpu(step) ? predict_time : measure_time, work);
}

FigureValue Figures::counted(const Quantity& quantity, const Step& step) const {
  if (!runs_on_gpu(step)) throw Error(step.version + " has no kernels");
  FigureWork work = work_for(step);
  const StepReport* known = runs_->counts().newest(std::span(work.steps).first(scene_->selected),
                                                   [&](const Step& run) { return run == step; });
  if (known != nullptr && runs_->is_simulated()) return value_from(quantity, *known);
  work.input = document_->picture.original;
  return ask(quantity, measure_counts, work);
}

FigureValue Figures::launched(const Quantity& quantity, const Step& step) const {
  if (!document_->chain.device().is_gpu()) {
    if (!runs_on_gpu(step)) throw Error(step.version + " has no kernels");
    FigureValue value = timed(quantity, step, false);
    // The launches are those of the whole picture, and are exact.
    if (value.state == State::known)
      value.origins = {
          {Origin::Kind::simulated, value.origins.begin()->device, value.origins.begin()->size}};
    return value;
  }
  if (is_on_screen(step)) return value_from(quantity, *runs_->shown());
  return ask(quantity, measure_launches, work_for(step));
}

template <class Measure>
FigureValue Figures::ask(const Quantity& quantity, Measure measure, const FigureWork& work) const {
  if (!runs_->is_settled()) return {};  // Or each would spoil the other's times.
  const Answer<StepReport> answer = queries_->ask(measure, work);
  if (!answer.problem.empty()) throw Error(answer.problem);
  return answer.value ? value_from(quantity, *answer.value) : FigureValue{};
}

FigureWork Figures::work_for(const Step& step) const {
  Chain chain = document_->chain;
  chain.adopt_chain(scene_->chain, scene_->selected);
  std::vector<Step> steps = chain.steps();
  steps.resize(scene_->selected);
  steps.push_back(step);
  return {.input = document_->picture.working, .device = chain.device(), .steps = steps};
}

bool Figures::is_on_screen(const Step& step) const {
  const Chain& chain = document_->chain;
  return runs_->run_problem().empty() && runs_->shown() != nullptr &&
         chain.selected() == scene_->selected && chain.step() == step;
}

}  // namespace warplens::gui
