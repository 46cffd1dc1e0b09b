#include "gui/pages/source_page.hpp"

#include <format>
#include <ranges>
#include <utility>

#include "engine/resolve.hpp"
#include "engine/xray.hpp"
#include "gui/pages/shown_source.hpp"
#include "gui/pages/side_by_side.hpp"
#include "gui/state/descriptions.hpp"
#include "gui/widgets/widgets.hpp"
#include "simulator/wording.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

struct CountedRun {
  StepReport report;
  std::map<std::string, LineCounts> files;  ///< By short path.
};

CountedRun count_lines(const Subject& subject, Runner& runner, const CancelToken& cancel) {
  Request request = subject.simulated_request();
  request.simulation.options.count = true;
  CountedRun run{run_for_answer(runner, request, cancel), {}};
  run.report.drop_images();
  for (auto& [file, lines] : counts_by_line(run.report.simulated.value_or(Simulated{}))) {
    if (!kernel_source(sim::short_path(file)).empty()) run.files[sim::short_path(file)] = lines;
  }
  return run;
}

bool has_counts(const Version& version) {
  return version.needs_gpu() && why_not_on(Device::simulator(), version).empty();
}

Answer<CountedRun> ask_for_counts(const PageContext& context) {
  if (!has_counts(context.subject.version())) return {};
  return context.queries->ask(count_lines, context.subject);
}

const LineCounts* counts_in(const Answer<CountedRun>& run, const std::string& file) {
  return run.value && run.value->files.contains(file) ? &run.value->files.at(file) : nullptr;
}

/// For the whole picture. Null until the prediction has come.
const Predictions::Entry* prediction_of(const PageContext& context) {
  const Runs& runs = *context.runs;
  const Predictions::Entry* entry =
      runs.predictions().find(runs.asked_steps().at(runs.shown() - runs.run().data()));
  return entry != nullptr && entry->report && entry->report->is_prediction ? entry : nullptr;
}

const std::map<int, double>* time_shares_in(const PageContext& context, const std::string& file) {
  const Predictions::Entry* entry = prediction_of(context);
  if (entry == nullptr) return nullptr;
  for (const auto& [path, shares] : entry->summary.line_shares) {
    if (sim::short_path(path) == file) return &shares;
  }
  return nullptr;
}

void draw_prediction(const PageContext& context) {
  const Predictions::Entry* entry = prediction_of(context);
  if (entry == nullptr || !entry->report || context.hidden_answers == HiddenAnswers::asking) return;
  const FontScope font(FontScope::small);
  wrapped_text(std::format("{}: {}. {}", describe_origin({&*entry->report, 1}),
                           format_prediction(entry->report->total.median()), entry->summary.reason),
               colours::predicted);
  mark("limit");
}

using PtxByKernel = std::vector<std::pair<std::string, std::vector<CodeLine>>>;

PtxByKernel read_ptx(const Subject& subject, Runner& runner, const CancelToken& cancel) {
  Request request = subject.dry_request();
  request.simulation.options.keep_ptx = true;
  const Simulated run = run_for_answer(runner, request, cancel).simulated.value_or(Simulated{});
  PtxByKernel kernels;
  for (const sim::LaunchCounts& launch : run.seen.launches) {
    const bool is_new = std::ranges::count(kernels | std::views::keys, launch.kernel) == 0;
    if (is_new) kernels.emplace_back(launch.kernel, readable_ptx(launch.ptx));
  }
  return kernels;
}

/// After the tabs. Returns the place of the chosen one.
size_t choose_among(const char* id, const std::vector<std::string>& names, std::string& chosen,
                    const char* tooltip) {
  const size_t found = std::ranges::find(names, chosen) - names.begin();
  const size_t place = found < names.size() ? found : 0;
  ImGui::SameLine(0, scaled(16));
  if (names.size() == 1) {
    text(names[0]);
    return 0;
  }
  ImGui::SetNextItemWidth(scaled(260));
  if (const auto picked = pick(id, names[place], names, tooltip)) chosen = *picked;
  return place;
}

/// Of the shipped CUDA versions: the one that a user's file was most likely copied from.
const Version& nearest_to(const Version& own) {
  const auto distance = [&](const Version& other) {
    if (other.user_code || other.kind != Version::Kind::cuda) return PTRDIFF_MAX;
    const std::string copy = editable_copy_of(other);
    const std::vector<CodeLine> lines = diff_lines(lines_of(copy), kernel_source(own.file));
    return std::ssize(lines) - std::ranges::count(lines, CodeLine::Change::none, &CodeLine::change);
  };
  if (!own.plain) return *std::ranges::min_element(versions_of(own.operation), {}, distance);
  const auto first_version = [](const Operation* filter) -> const Version& {
    return versions_of(filter->name)[0];
  };
  return first_version(std::ranges::min(plain_filters(), {}, [&](const Operation* filter) {
    return distance(first_version(filter));
  }));
}

/// The nearest version's name, and the changes from it.
std::pair<std::string, std::vector<CodeLine>> find_changes(const Version* own, Runner& /*runner*/,
                                                           const CancelToken& /*cancel*/) {
  const Version& nearest = nearest_to(*own);
  return {nearest.plain ? nearest.file : nearest.name,
          diff_lines(lines_of(editable_copy_of(nearest)), kernel_source(own->file))};
}

void draw_explanation(const std::string& file) {
  std::string explanation = explanation_of(file);
  std::erase(explanation, '\n');
  const FontScope font(FontScope::small);
  wrapped_text(explanation, colours::text);
}

}  // namespace

void SourcePage::draw_with_links(const std::string& name, const std::string& file,
                                 const std::vector<CodeLine>& lines, ListingOptions options) {
  options.helpers = &indexes_.try_emplace(file, file).first->second;
  if (const auto chosen = draw_listing(name, lines, options)) opened_.push_back(*chosen);
}

void SourcePage::draw_helper(const PageContext& context) {
  const Definition helper = opened_.back();
  ImGui::SameLine(0, scaled(16));
  if (button("Back", "source/back", "Return to where this helper is used")) opened_.pop_back();
  ImGui::SameLine();
  text(helper.file);
  draw_explanation(helper.file);
  const Answer<CountedRun> run = ask_for_counts(context);
  draw_with_links(helper.file, helper.file, code_lines_of(helper.file),
                  {.marked_line = helper.line,
                   .counts = counts_in(run, helper.file),
                   .time_shares = time_shares_in(context, helper.file)});
}

void SourcePage::draw_own_changes(const PageContext& context) {
  const Version& own = context.subject.version();
  const auto answer = context.queries->ask(find_changes, &own);
  if (!is_ready(answer)) return;
  ImGui::SameLine(0, scaled(16));
  text(std::format("From {} to {}", answer.value->first, own.name));
  draw_with_links("diff " + own.file, own.file, answer.value->second, {context.navigation->find});
}

void SourcePage::draw_changes(const PageContext& context) {
  const Version& version = context.subject.version();
  const std::vector<Version>& ladder = versions_of(version.operation);
  if (version.plain) {
    draw_in_the_middle("The kernels of a plain filter are all in one file, under Code.",
                       colours::dim);
    return;
  }
  if (&version == ladder.data() || version.rung == 1 || version.kind == Version::Kind::library) {
    draw_in_the_middle(version.name + " has no rung below it.", colours::dim);
    return;
  }
  const Version& below = *(&version - 1);
  ImGui::SameLine(0, scaled(16));
  text(std::format("From {} to {}: {}", below.name, version.name, version.idea));
  std::vector<CodeLine> lines = diff_lines(kernel_source(below.file), kernel_source(version.file));
  const auto code = std::ranges::find_if(
      lines, [](const CodeLine& line) { return !line.text.starts_with("//"); });
  lines.erase(lines.begin(), code);
  draw_with_links("diff " + version.file, version.file, lines, {context.navigation->find});
}

void SourcePage::draw(const PageContext& context) {
  using Tab = Navigation::SourceTab;
  Tab& tab = context.navigation->source_tab;
  if (draw_tabs("source", source_tabs, tab)) {
    opened_.clear();
    context.navigation->kernel_only = false;
  }
  const std::tuple shown{&context.subject.version(), tab, context.navigation->find};
  if (std::exchange(shown_, shown) != shown) {
    opened_.clear();
    indexes_.clear();
  }
  if (!opened_.empty()) {
    draw_helper(context);
  } else if (const Version* other = version_beside(context.subject.version(), *context.navigation);
             other != nullptr && tab == Tab::code) {
    draw_side_by_side(context, *other);
  } else if (tab == Tab::code) {
    draw_code(context);
  } else if (tab == Tab::diff && context.subject.version().user_code) {
    draw_own_changes(context);
  } else if (tab == Tab::diff) {
    draw_changes(context);
  } else if (tab == Tab::ptx && can_be_simulated(context.subject)) {
    draw_ptx(context);
  }
}

void SourcePage::draw_code(const PageContext& context) {
  const Version& version = context.subject.version();
  if (context.navigation->kernel_only) {
    ImGui::SameLine(0, scaled(16));
    text(file_name_of(version));
    draw_with_links(version.file + version.name, version.file, kernel_lines_of(version),
                    {context.navigation->find});
    return;
  }
  const Answer<CountedRun> run = ask_for_counts(context);
  std::vector<std::string> files{version.file};
  if (run.value) {
    for (const std::string& file : run.value->files | std::views::keys) {
      if (file != version.file) files.push_back(file);
    }
  }
  const std::string& file =
      files[choose_among("file", files, file_, "The files whose kernels it launches")];
  if (run.value) {
    draw_origin(describe_simulation(run.value->report, context.document->picture) +
                    "; the redder, the costlier",
                colours::simulated);
  } else if (has_counts(version)) {
    draw_origin(run.problem.empty() ? std::format("Counting… {:.0f}%", 100 * run.progress)
                                    : "No counts: " + run.problem,
                colours::dim);
  }

  if (context.hidden_answers == HiddenAnswers::none) draw_explanation(file);
  if (!are_details_hidden()) draw_prediction(context);
  const bool is_in_lesson = context.hidden_answers != HiddenAnswers::none && file == version.file;
  draw_with_links(
      file + version.name, file,
      is_in_lesson ? source_for_lesson(version, *context.navigation).lines : code_lines_of(file),
      {.find = context.navigation->find,
       .counts = counts_in(run, file),
       .time_shares = time_shares_in(context, file)});
}

void SourcePage::draw_ptx(const PageContext& context) {
  const auto answer = context.queries->ask(read_ptx, context.subject);
  if (!is_ready(answer) || answer.value->empty()) return;
  const auto names = *answer.value | std::views::keys;
  const auto& [kernel, lines] = answer.value->at(choose_among(
      "kernel", {names.begin(), names.end()}, kernel_, "The kernels that it launches"));
  draw_origin("For compute capability 7.5, beside the lines of its source", colours::dim);
  draw_listing("ptx " + kernel, lines, {context.navigation->find});
}

}  // namespace warplens::gui
