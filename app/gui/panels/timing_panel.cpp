// Live timing: the headline figures, a bar for each stage, and the rolling plot.
#include <cmath>
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/plot_axes.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {

void draw_verdict(const Verdict& verdict) {
  switch (verdict.state) {
    case Verdict::State::matches: text("✓ Matches the reference", colours::good); break;
    case Verdict::State::matches_sampled:
      text("✓ Matches the reference (sampled)", colours::good);
      break;
    case Verdict::State::is_reference: text("This is the reference", colours::dim); break;
    case Verdict::State::differs: text("× Differs from the reference", colours::bad); break;
    case Verdict::State::checking: text("Checking against the reference…", colours::dim); break;
    case Verdict::State::unchecked: text("Not checked", colours::dim); break;
  }
  explain("verdict",
          verdict.detail.empty()
              ? "The result is held against that of cpu-serial. Where that would take long, it "
                "is sampled."
              : verdict.detail);
}

void draw_launches(const StepReport& report) {
  if (report.launches.empty()) return;
  using sim::volume;
  int count = 0;
  std::string details;
  for (const KernelLaunch& launch : report.launches) {
    count += launch.count;
    details +=
        std::format("{}{} × {}: {} blocks of {}, {} registers, {} bytes shared",
                    details.empty() ? "" : "\n", launch.count, launch.kernel, volume(launch.grid),
                    volume(launch.block), launch.registers, launch.shared_bytes);
  }
  const KernelLaunch& first = report.launches[0];
  text(count > 1 ? std::format("{} launches", count)
                 : std::format("{} of {}, {} registers", counted(volume(first.grid), "block"),
                               volume(first.block), first.registers),
       colours::dim);
  explain("launches", details);
}

namespace {

void draw_headline(const StepReport& report, const Samples& total, ImVec4 colour) {
  {
    const FontScope font(46, FontScope::Weight::bold);
    text(format_time(total.median()), colour);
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

  const double rate = gigabytes_per_second(report.cost.bytes, total.median());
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
              report.cost.bytes / 1e6, report.copy_gigabytes_per_second));
  draw_verdict(report.verdict);
  const FontScope font(FontScope::small);
  draw_launches(report);
  if (report.device.is_gpu() && report.size.area() < 1'000'000) {
    text("Too small to fill the GPU: try 4K.", colours::warm);
  }
}

void draw_stage_bars(const std::vector<TimingHistory::Stage>& stages, ImVec4 colour,
                     Navigation& navigation) {
  double longest = 0;
  for (const auto& stage : stages) longest = std::max(longest, stage.times.median());
  const Decades decades = Decades::around(1, std::max(longest, 50'000.0));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float left = corner.x + scaled(82);
  const float width = room.x - scaled(82 + 74);
  const float row_height =
      std::min((room.y - scaled(20)) / static_cast<float>(stages.size()), scaled(34));
  const float bottom = corner.y + row_height * static_cast<float>(stages.size());
  ImDrawList& drawing = *ImGui::GetWindowDrawList();

  for (int power = decades.first; power <= decades.last; ++power) {
    const FontScope font(FontScope::small);
    const double time = std::pow(10.0, power);
    const float x = std::round(left + width * decades.position(time));
    drawing.AddLine({x, corner.y}, {x, bottom}, ImGui::GetColorU32(colours::line));
    const bool crowded = width / static_cast<float>(decades.last - decades.first) < scaled(50);
    if (!crowded || power % 3 == 0)
      text_at({x, bottom + scaled(2)}, {0.5F, 0}, format_round_time(time), colours::dim);
  }
  float middle = corner.y + row_height / 2;
  for (const auto& stage : stages) {
    const double time = stage.times.median();
    const ImVec4 ink = stage.is_kernel ? colours::text : colours::dim;
    text_at({corner.x, middle}, {0, 0.5F}, stage.name, ink);
    drawing.AddRectFilled(
        {left, middle - row_height * 0.3F},
        {left + std::max(width * decades.position(time), scaled(2)), middle + row_height * 0.3F},
        ImGui::GetColorU32(stage.is_kernel ? colour : colours::slate), scaled(2));
    text_at({corner.x + room.x, middle}, {1, 0.5F}, format_time(time), ink);
    middle += row_height;
  }
  if (ImGui::InvisibleButton("stages", {std::max(room.x, 1.0F), std::max(room.y, 1.0F)})) {
    const auto row =
        static_cast<size_t>(std::max(ImGui::GetMousePos().y - corner.y, 0.0F) / row_height);
    if (row < stages.size() && stages[row].is_kernel) {
      navigation.page = Page::inside;
      navigation.stage = stages[row].name;
    }
  }
  explain(
      "stages",
      "The median of each stage, on a scale where each line is ten times the last. The coloured "
      "stages are the version's own, and the grey ones carry the picture to it and to the screen. "
      "Click a coloured one to see what it produced.");
}

/// One version's stretch of the trace, with its name.
void draw_stretch(const std::deque<TimingHistory::Point>& trace, size_t begin, size_t end) {
  std::vector<double> runs;
  Samples times;
  for (size_t i = begin; i < end; ++i) {
    runs.push_back(static_cast<double>(TimingHistory::length - trace.size() + i));
    times.values.push_back(trace[i].microseconds);
  }
  const Version& version = *trace[begin].version;
  const ImVec4 colour = colours::of(version.kind);
  ImPlot::SetNextLineStyle(colour);
  if (runs.size() < 3) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, scaled(2), colour, 0);
  ImPlot::PlotLine("##stretch", runs.data(), times.values.data(), static_cast<int>(runs.size()));
  const ImVec2 right_end = ImPlot::PlotToPixels(runs.back(), times.quantile(1));
  const float width = right_end.x - ImPlot::PlotToPixels(runs.front(), 1).x;
  if (end < trace.size() && width < width_of(version.name)) return;
  ImPlot::PushPlotClipRect();
  text_at(right_end - ImVec2(scaled(3), scaled(4)), {1, 1}, version.name, colour);
  ImPlot::PopPlotClipRect();
}

void draw_trace(const std::deque<TimingHistory::Point>& trace) {
  const FontScope font(FontScope::small);
  if (!ImPlot::BeginPlot("##trace", {-1, -1}, still_plot)) return;
  const auto [shortest, longest] =
      std::ranges::minmax(trace, {}, &TimingHistory::Point::microseconds);
  setup_time_axis(Decades::around(shortest.microseconds, longest.microseconds), 0.12);
  ImPlot::SetupAxis(ImAxis_X1, "recent runs",
                    ImPlotAxisFlags_NoTickLabels | ImPlotAxisFlags_NoGridLines);
  ImPlot::SetupAxisLimits(ImAxis_X1, 0, TimingHistory::length + 1, ImPlotCond_Always);
  size_t begin = 0;
  for (size_t end = 1; end <= trace.size(); ++end) {
    if (end < trace.size() && trace[end].version == trace[begin].version) continue;
    draw_stretch(trace, begin, end);
    begin = end;
  }
  ImPlot::EndPlot();
}

}  // namespace

void draw_timing(Playground& playground) {
  const auto& shown = playground.shown();
  if (!shown) return;
  const TimingHistory& history = playground.history();
  const ImVec4 colour = colours::of(shown->version().kind);
  const auto column = [](const char* name, float width, const auto& draw) {
    ImGui::BeginChild(name, {width, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
    draw();
    ImGui::EndChild();
    ImGui::SameLine(0, scaled(26));
  };
  // These are the times of the last result, and must not pass for those of one that failed.
  ImGui::BeginDisabled(!playground.run_problem().empty());
  if (shown->simulated) {
    draw_simulated(playground, *shown, *shown->simulated);
  } else {
    column("headline", scaled(236), [&] { draw_headline(*shown, history.total(), colour); });
    column("stages", ImGui::GetContentRegionAvail().x * 0.56F,
           [&] { draw_stage_bars(history.stages(), colour, playground.navigation); });
    column("trace", 0, [&] { draw_trace(history.trace()); });
  }
  ImGui::EndDisabled();
}

}  // namespace warplens::gui
