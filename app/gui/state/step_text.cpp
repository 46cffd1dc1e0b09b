#include "gui/state/step_text.hpp"

#include <algorithm>
#include <format>

#include "cards/chosen_card.hpp"

namespace warplens::gui {
namespace {

std::optional<size_t> right_choice(const Prediction& prediction, const Figures& figures,
                                   StepText& step) {
  if (!prediction.judge) return prediction.right;
  const FigureValue value = figures.value_of(*prediction.judge);
  step.is_waiting |= value.state == FigureValue::State::waiting;
  if (value.state == FigureValue::State::failed) step.failures.insert(value.text);
  if (value.state != FigureValue::State::known) return {};
  return std::ranges::upper_bound(prediction.limits, value.number) - prediction.limits.begin();
}

/// Without the blocks that are not for this device or this outcome.
// NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth.
LessonText fill_in(LessonText blocks, const Figures& figures, Device device, StepText& step) {
  std::erase_if(blocks, [&](const Block& block) {
    return !block.is_for(device) || (block.choice && block.choice != step.right);
  });
  for (Block& block : blocks) {
    for (Phrase& phrase : block.phrases) {
      if (!phrase.figure) continue;
      phrase.value = figures.value_of(*phrase.figure);
      step.tells_of_problem |= phrase.figure->kind == Figure::Kind::problem;
      step.origins.insert(phrase.value.origins.begin(), phrase.value.origins.end());
      step.is_waiting |= phrase.value.state == FigureValue::State::waiting;
      if (phrase.value.state == FigureValue::State::failed) step.failures.insert(phrase.value.text);
    }
    block.children = fill_in(std::move(block.children), figures, device, step);
  }
  std::erase_if(blocks, [](const Block& block) {
    using enum Block::Kind;
    return block.children.empty() &&
           (block.kind == item || block.kind == list || block.kind == quote);
  });
  return blocks;
}

std::string joined(const std::vector<std::string>& places) {
  std::string text;
  for (const std::string& place : places) text += (text.empty() ? "" : " and ") + place;
  return text;
}

}  // namespace

StepText compose_step(Classroom& classroom, const FigureSources& sources) {
  const LessonStep& step = classroom.step();
  const LessonScreen& screen = classroom.screen();
  const Device device = sources.document->chain.device();
  Figures asked(sources, step.first.scene);
  asked.memory = &classroom.asked_figures;
  asked.is_past = classroom.is_revealed();
  Figures shown = classroom.is_revealed() ? Figures(sources, screen.scene) : asked;
  const SavedScene& before = step.first.scene;
  if (classroom.is_revealed() && before.picture == screen.scene.picture &&
      before.work_size == screen.scene.work_size && before.chain.size() == 1)
    shown.just_seen = &classroom.asked_figures;

  StepText text{step.title, device};
  if (step.prediction) {
    if (classroom.is_revealed()) text.right = right_choice(*step.prediction, shown, text);
    text.question = fill_in(step.prediction->question, asked, device, text);
    text.choices = step.prediction->choices;
  }
  text.headline = fill_in(screen.headline, shown, device, text);
  (classroom.is_revealed() ? text.answer : text.text) = fill_in(screen.text, shown, device, text);
  const std::set<Origin> on_screen = text.origins;
  text.notes = fill_in(screen.notes, shown, device, text);
  text.origins = on_screen;
  return text;
}

LessonText preview_of(LessonText text, Device device) {
  std::erase_if(text, [&](const Block& block) { return !block.is_for(device); });
  for (Block& block : text) {
    if (!block.choice) continue;
    const std::string label =
        std::format("If {} is right: ", static_cast<char>('A' + *block.choice));
    block.phrases.insert(block.phrases.begin(), {.words = label, .is_bold = true});
  }
  return text;
}

std::optional<Origin::Kind> origin_of(const FigureValue& value) {
  if (value.origins.empty()) return {};
  return value.origins.rbegin()->kind;
}

std::string figure_as_text(const Phrase& figure) {
  const FigureValue& value = figure.value;
  if (value.state == FigureValue::State::waiting) return "…";
  if (value.state == FigureValue::State::failed) return "(unknown)";
  if (origin_of(value) == Origin::Kind::predicted) return "≈" + value.text;
  const bool is_recorded_time =
      origin_of(value) == Origin::Kind::recorded && figure.figure->kind == Figure::Kind::quantity;
  return value.text + (is_recorded_time ? " (recorded)" : "");
}

std::map<Origin::Kind, std::string> describe_origins(const std::set<Origin>& origins) {
  std::map<Origin::Kind, std::string> sentences;
  for (const Origin& first : origins) {
    if (sentences.contains(first.kind)) continue;
    std::vector<std::string> devices;
    std::vector<std::string> sizes;
    bool is_rough = false;
    const auto add_once = [](std::vector<std::string>& list, const std::string& word) {
      if (!word.empty() && std::ranges::count(list, word) == 0) list.push_back(word);
    };
    for (const Origin& origin : origins) {
      if (origin.kind != first.kind) continue;
      add_once(devices, origin.kind == Origin::Kind::predicted ? cards::with_article(origin.device)
                                                               : origin.device);
      add_once(sizes, origin.size);
      is_rough |= origin.is_rough;
    }
    constexpr std::array openings{"Measured on ", "Recorded on ", "Counted on the simulator",
                                  "≈ Predicted for "};
    std::string& sentence = sentences[first.kind] = openings.at(static_cast<size_t>(first.kind));
    if (is_rough) sentence = "≈ Roughly predicted for ";
    if (first.kind != Origin::Kind::simulated) sentence += joined(devices);
    sentence += sizes.empty() ? "." : std::format(", at {}.", joined(sizes));
  }
  return sentences;
}

}  // namespace warplens::gui
