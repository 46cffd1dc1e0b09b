// Live timing: the headline figures, beside the stages and the rolling plot.
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

void draw_verdict(const Runs& runs, Navigation& navigation) {
  const std::vector<StepReport>& run = runs.run();
  const auto doubtful = std::ranges::find_if_not(run, &Verdict::correct, &StepReport::verdict);
  const Verdict& verdict = doubtful == run.end() ? runs.shown()->verdict : doubtful->verdict;
  switch (verdict.state) {
    case Verdict::State::matches: text("✓ Matches the reference", colours::good); break;
    case Verdict::State::matches_sampled:
      text("✓ Matches the reference (sampled)", colours::good);
      break;
    case Verdict::State::is_reference: text("This is the reference", colours::dim); break;
    case Verdict::State::differs: text("× Differs from the reference", colours::bad); break;
    case Verdict::State::checking: text("Checking against the reference…", colours::dim); break;
    case Verdict::State::no_reference: text("One kernel has no reference", colours::dim); break;
    case Verdict::State::unchecked: text("Not checked", colours::dim); break;
  }
  const char* method = find_operation(runs.shown()->step.operation).is_plain
                           ? "The first kernel of the file is the reference for the others, which "
                             "may differ from it by 1."
                           : "The result is compared with that of cpu-serial. Where that would "
                             "take long, it is sampled.";
  if (verdict.first_wrong && is_clicked_link()) navigation.debug({DebugTarget::Kind::wrong_pixel});
  explain("verdict",
          (verdict.detail.empty() ? method : verdict.detail) +
              (verdict.first_wrong ? "\nClick to step through the first wrong pixel." : ""));
}

void draw_launches(const StepReport& report) {
  if (report.launches.empty()) return;
  using sim::volume;
  int count = 0;
  std::string details;
  for (const KernelLaunch& launch : report.launches) {
    count += launch.count;
    details +=
        std::format("{}{} × {}: {} blocks of {}, {} registers, {} bytes shared, {:.0f}% occupancy",
                    details.empty() ? "" : "\n", launch.count, launch.kernel, volume(launch.grid),
                    volume(launch.block), launch.registers, launch.shared_bytes,
                    100 * launch.occupancy.share());
  }
  const KernelLaunch& first = report.launches[0];
  text(count > 1 ? std::format("{} launches", count)
                 : std::format("{} of {}, {} registers", counted(volume(first.grid), "block"),
                               volume(first.block), first.registers),
       colours::dim);
  explain("launches", details);
}

namespace {

void draw_route_of_chain(const std::vector<StepReport>& run) {
  const auto on_gpu = std::ranges::count_if(run, &Device::is_gpu, &StepReport::device);
  std::string route = on_gpu == 0 ? "on the CPU" : "between CPU and GPU";
  if (on_gpu == std::ssize(run)) route = "staying on the GPU";
  text(std::format("{} steps, {}", run.size(), route), colours::dim);
}

void draw_headline(const Runs& runs, Navigation& navigation) {
  const StepReport& report = *runs.shown();
  const Samples& total = runs.history().total();
  const ImVec4 colour = colours::of(report.version().kind);
  double bytes = 0;
  for (const StepReport& step : runs.run()) bytes += step.cost.bytes;
  {
    const FontScope font(46, FontScope::Weight::bold);
    text(format_time(total.median()), colours::measured);
  }
  if (std::ranges::any_of(runs.run(),
                          [&](const StepReport& step) { return runs.is_stale(step.step); })) {
    ImGui::SameLine();
    text("stale", colours::warm);
    mark("stale");
  }
  explain("median",
          "The version's own stages together, without upload and display. A GPU's are timed by "
          "CUDA events.");
  {
    const FontScope font(FontScope::small);
    text(std::format("median of {}, spread {}", total.values.size(), format_time(total.spread())),
         colours::dim);
  }
  explain("spread", "The spread is the width of the middle half of the runs.");

  const double rate = gigabytes_per_second(bytes, total.median());
  const double share = rate / report.copy_gigabytes_per_second;
  ImGui::BeginGroup();
  text(std::format("{:.{}f} GB/s", rate, rate < 10 ? 2 : 0));
  const std::string against = std::format("{:.0f}% of copy rate", 100 * share);
  same_line_from_right(width_of(against));
  text(against, colours::dim);
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colour);
  ImGui::ProgressBar(static_cast<float>(share), {-FLT_MIN, scaled(6)}, "");
  ImGui::PopStyleColor();
  ImGui::EndGroup();
  explain("bandwidth",
          std::format(
              "The least that this filter must read and write ({:.1f} MB), over its time. A plain "
              "copy on this device was measured at {:.0f} GB/s.",
              bytes / 1e6, report.copy_gigabytes_per_second));
  draw_verdict(runs, navigation);
  const FontScope font(FontScope::small);
  if (runs.run().size() > 1) {
    draw_route_of_chain(runs.run());
  } else {
    draw_launches(report);
  }
  if (report.device.is_gpu() && report.size.area() < 1'000'000) {
    text("Too small to fill the GPU: try 4K.", colours::warm);
  }
}

}  // namespace

void draw_large_time(const Runs& runs, Navigation& navigation) {
  if (runs.run().empty() || !runs.is_current() || !runs.run_problem().empty()) return;
  const std::vector<StepReport> run = runs.is_simulated() ? runs.predicted_run() : runs.run();
  double total = runs.is_simulated() ? 0 : runs.history().total().median();
  for (const StepReport& step : run) total += runs.is_simulated() ? step.total.median() : 0;
  const ImVec4 colour = runs.is_simulated() ? colours::predicted : colours::measured;
  const float top = ImGui::GetCursorPosY();
  if (!run.empty()) {
    const FontScope font(64, FontScope::Weight::bold);
    text(runs.is_simulated() ? format_prediction(total) : format_time(total), colour);
    mark("large time");
    ImGui::SameLine(0, scaled(24));
  }
  ImGui::SetCursorPosY(top + scaled(10));
  ImGui::BeginGroup();
  if (!run.empty()) text(describe_origin(run), colour);
  if (runs.shown()->verdict.state != Verdict::State::no_reference) draw_verdict(runs, navigation);
  ImGui::EndGroup();
}

void draw_timing(const Runs& runs, Chain& chain, Navigation& navigation, HiddenAnswers hidden) {
  if (runs.run().empty()) return;
  const auto column = [](const char* name, float width, const auto& draw) {
    ImGui::BeginChild(name, {width, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
    draw();
    ImGui::EndChild();
    ImGui::SameLine(0, scaled(22));
  };
  // These are the times of the last result, and must not pass for those of one that failed.
  ImGui::BeginDisabled(!runs.run_problem().empty());
  if (runs.is_simulated()) {
    draw_simulated(runs, chain, navigation, hidden);
  } else {
    column("headline", scaled(220), [&] { draw_headline(runs, navigation); });
    ImGui::BeginGroup();
    draw_limit(runs, hidden);
    column("stages", ImGui::GetContentRegionAvail().x * 0.58F,
           [&] { draw_stage_bars(runs, chain, navigation); });
    column("trace", 0, [&] { draw_trace(runs); });
    ImGui::EndGroup();
  }
  ImGui::EndDisabled();
}

}  // namespace warplens::gui
