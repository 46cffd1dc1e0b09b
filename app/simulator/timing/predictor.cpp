#include "simulator/timing/predictor.hpp"

#include "simulator/timing/caveats.hpp"
#include "simulator/timing/explanation.hpp"

namespace warplens::sim {

Predictor::Predictor(const cards::Card& card, const Plan& plan)
    : card_(&card), plan_(plan), cache_(card, plan.options.warm_cache) {}

// Of many launches of one shape, ever fewer are modelled. A whole program may time each of them,
// while a version's launches count only together.
bool Predictor::is_modelled(uint64_t launches_before) const {
  const uint64_t always = plan_.keeps_cache ? 6 : 500;
  return launches_before < always ||
         launches_before % (launches_before < 20 * always ? 8 : 64) == 0;
}

bool Predictor::can_finish(double instructions) const {
  // About a second of simulation, and a little for each small launch after that.
  constexpr double in_all = 100e6;
  constexpr double each = 45e6;
  constexpr double small = 20e3;
  const double allowed =
      plan_.launches_that_feed_others ? std::min(each, in_all - finished_instructions_) : 2e6;
  return instructions <= std::max(allowed, small);
}

GridOutcome Predictor::run(Launch launch, const Watcher& watcher) {
  const bool feeds_others = ++launches_ <= plan_.launches_that_feed_others.value_or(SIZE_MAX);
  if (launch.machine_code->depends_on_data || feeds_others) stand_ins_.fill(*launch.memory);
  Earlier& earlier =
      earlier_[{launch.machine_code, launch.grid, launch.block, launch.dynamic_shared_bytes}];
  if (const auto same = earlier.by_parameters.find(launch.parameters);
      same != earlier.by_parameters.end())
    return repeat(launch, watcher, same->second, feeds_others);
  if (!is_modelled(earlier.launches++) && earlier.latest) {
    GridOutcome outcome = repeat(launch, watcher, *earlier.latest, feeds_others);
    if (outcome.prediction && !plan_.keeps_cache)
      outcome.prediction->caveats.emplace_back(
          "It is launched so often that this time is scaled from an earlier launch.");
    return outcome;
  }

  const bool is_partial = plan_.options.samples_only && launch.grid_barrier == 0;
  Sample sample(launch, card_->limits.multiprocessors, is_partial && launch.program->looks_back);
  launch.sample = &sample;
  GridOutcome outcome =
      is_partial ? run_in_part(launch, watcher, feeds_others) : run_grid(launch, watcher, nullptr);
  const bool has_stand_ins =
      launch.machine_code->depends_on_data && stand_ins_.were_read_by(launch);
  if (has_stand_ins) {
    // The stand-ins are to blame for any fault.
    outcome.fault.reset();
    outcome.findings.clear();
  }
  if (outcome.fault || outcome.abandoned) return outcome;
  if (outcome.work.blocks == 0) {
    const uint64_t instructions = sample.queue[0]->recorded_instructions;
    outcome.work = {1, instructions, instructions};
  }
  outcome.prediction = predict(launch, outcome.work);
  if (has_stand_ins) {
    outcome.prediction->caveats.emplace_back(
        "It depends on an earlier launch, of which only a sample was run to save time.");
  }
  earlier.latest = {*outcome.prediction,
                    outcome.work.mean() * static_cast<double>(volume(launch.grid))};
  if (!plan_.keeps_cache && !launch.machine_code->depends_on_data)
    earlier.by_parameters.emplace(launch.parameters, *earlier.latest);
  return outcome;
}

GridOutcome Predictor::run_in_part(const Launch& launch, const Watcher& watcher,
                                   bool feeds_others) {
  SampledRun sampled = run_sample(launch, watcher);
  const uint64_t left = volume(launch.grid) - sampled.finished.size();
  if (!feeds_others) return std::move(sampled.outcome);
  const double instructions = sampled.outcome.work.mean() * static_cast<double>(left);
  const bool finishes =
      !sampled.has_left_any_unfinished && !sampled.outcome.abandoned && can_finish(instructions);
  stand_ins_.collect(launch, finishes && !stand_ins_.were_read_by(launch));
  if (left == 0 || !finishes) return std::move(sampled.outcome);
  finished_instructions_ += instructions;
  Launch rest = launch;
  rest.sample = nullptr;
  rest.finished_blocks = sampled.finished;
  GridOutcome outcome = run_grid(rest, watcher, nullptr);
  outcome.work.add(sampled.outcome.work);
  return outcome;
}

GridOutcome Predictor::repeat(const Launch& launch, const Watcher& watcher, const Modelled& earlier,
                              bool feeds_others) {
  const double instructions = earlier.instructions;
  const bool is_worth_running =
      feeds_others && !stand_ins_.are_needed() && can_finish(instructions);
  if (plan_.options.samples_only && !is_worth_running) {
    stand_ins_.note_skipped();
    return {.prediction = earlier.prediction};
  }
  finished_instructions_ += instructions;
  GridOutcome outcome = run_grid(launch, watcher, nullptr);
  if (outcome.fault || outcome.abandoned) return outcome;
  Prediction& prediction = outcome.prediction.emplace(earlier.prediction);
  const double factor =
      static_cast<double>(outcome.work.instructions) / std::max(instructions, 1.0);
  prediction.microseconds *= factor;
  for (LineTime& line : prediction.lines) line.microseconds *= factor;
  return outcome;
}

Prediction Predictor::predict(const Launch& launch, const BlockWork& work) {
  if (!plan_.keeps_cache) cache_ = L2Contents(*card_, plan_.options.warm_cache);
  const Estimate estimate = estimate_time(launch, *launch.sample, work, *card_, cache_);
  Prediction prediction = explain(launch, estimate, *card_);
  prediction.caveats = caveats_for(launch, estimate, work, prediction.limit);
  return prediction;
}

}  // namespace warplens::sim
