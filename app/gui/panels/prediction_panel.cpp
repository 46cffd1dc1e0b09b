// The predicted time of the run on screen, and what limits it.
#include <format>

#include "cards/chosen_card.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

constexpr const char* how_predicted =
    "A model of the card works this out from a sample of the blocks, for the whole picture and "
    "these "
    "settings. It is no measurement.";

double total_of(const std::vector<StepReport>& run) {
  double total = 0;
  for (const StepReport& step : run) total += step.total.median();
  return total;
}

/// Of the selected step, or else of the first that has kernels.
const Predictions::Entry* shown_prediction(const Runs& runs) {
  const std::vector<Step>& steps = runs.asked_steps();
  auto step = steps.begin() + (runs.shown() - runs.run().data());
  if (!can_be_predicted(*step)) step = std::ranges::find_if(steps, can_be_predicted);
  return step == steps.end() ? nullptr : runs.predictions().find(*step);
}

void draw_cpu_time(const Runs& runs, const std::vector<StepReport>& predicted) {
  double total = 0;
  for (const StepReport& step : predicted) {
    const std::optional<Step> on_cpu = cpu_counterpart(step.step);
    const Predictions::Entry* entry = on_cpu ? runs.predictions().find(*on_cpu) : nullptr;
    if (entry == nullptr || !entry->report) return;
    total += entry->report->total.median();
  }
  text(format_time(total) + " measured on this CPU", colours::measured);
  explain("cpu time", "The same work on the same picture, with every core of this computer.");
}

}  // namespace

void draw_predicted_time(const Runs& runs) {
  const std::vector<StepReport> run = runs.predicted_run();
  {
    const FontScope font(34, FontScope::Weight::bold);
    const char* none = runs.predictions().is_busy() ? "≈ …" : "–";
    text(run.empty() ? none : format_prediction(total_of(run)), colours::predicted);
  }
  explain("simulated", how_predicted);
  const FontScope font(FontScope::small);
  if (run.empty()) {
    text(runs.predictions().is_busy() ? "Predicting…" : "There is no prediction", colours::dim);
    return;
  }
  const std::string origin = describe_prediction(run[0]);
  text(shortened(origin, ImGui::GetContentRegionAvail().x), colours::predicted);
  explain("predicted", describe_origin(run) + ". " + how_predicted);
  if (run.size() < runs.asked_steps().size()) {
    text(std::format("For {} of the {} steps", run.size(), runs.asked_steps().size()),
         colours::warm);
    explain("partly predicted",
            "Steps that run on the CPU are left out of this time and its bars.");
  }
  draw_cpu_time(runs, run);
}

void draw_limit(const Runs& runs, HiddenAnswers hidden) {
  const Predictions::Entry* entry = shown_prediction(runs);
  if (std::ranges::none_of(runs.asked_steps(), can_be_predicted) || hidden == HiddenAnswers::asking)
    return;
  const FontScope font(FontScope::small);
  // The line is always there, so that the charts under it do not jump.
  if (entry == nullptr || !entry->report) {
    const std::string why =
        entry == nullptr ? "" : "There is no prediction: " + entry->problem + '.';
    text(shortened(why, ImGui::GetContentRegionAvail().x), colours::dim);
    if (entry != nullptr) explain("no prediction", why);
    return;
  }
  std::string words;
  if (const std::vector<StepReport> run = runs.predicted_run();
      !runs.is_simulated() && !run.empty())
    words = std::format("{}: {}. ", describe_prediction(run[0]), format_prediction(total_of(run)));
  if (runs.asked_steps().size() > 1) words += entry->step.operation + ": ";
  words += entry->summary.reason;
  if (!entry->summary.caveats.empty()) words += ' ' + describe_caveats(entry->summary.caveats);
  if (!is_calibrated(predicted_card(*entry->report))) words += " This card is not calibrated.";
  wrapped_text(words, runs.is_simulated() ? colours::text : colours::predicted);
  explain("limit", how_predicted);
}

void draw_card_choice(std::string& choice, Device device) {
  const std::string card = card_to_predict(choice, device);
  const std::string& own = cards::chosen_card().name;
  std::vector<std::string> names;
  for (const auto& [key, shipped] : cards::shipped_cards()) names.push_back(shipped.name);
  if (std::ranges::count(names, own) == 0) names.insert(names.begin(), own);
  const auto picked = pick("card", card.empty() ? own : card, names,
                           "The card to predict times for. \"warplens cards\" says which were "
                           "measured, and which are estimated from published figures.");
  if (!picked) return;
  // The program's own card may be a file, which only the empty name stands for.
  const bool is_own = *picked == own && card_to_predict("", device).empty();
  choice = is_own ? "" : *picked;
}

}  // namespace warplens::gui
