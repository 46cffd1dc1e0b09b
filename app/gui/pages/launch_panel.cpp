#include "gui/pages/launch_panel.hpp"

#include <algorithm>
#include <format>

#include "cards/chosen_card.hpp"
#include "gui/pages/diagrams/flow_view.hpp"
#include "gui/pages/diagrams/wave_view.hpp"
#include "gui/pages/launch_table.hpp"
#include "gui/pages/listing.hpp"
#include "simulator/lanes.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

constexpr std::array launch_tabs{
    PageName{"occupancy", "Occupancy", "The launch's shape, and what caps its occupancy"},
    PageName{"source", "Source", "The kernel's code, with what each line costs in this launch"},
    PageName{"warps", "Accesses",
             "How one warp used memory. For this the program runs again, as far as this launch."},
    PageName{"flow", "Data flow",
             "How the values move through all the launches. Give the program 16 or 32 of them."},
    PageName{"waves", "Waves", "How the launch's blocks are handed to the multiprocessors"},
};

std::string describe_limits_used() { return "Simulated, with " + cards::chosen_limits(); }

void draw_launch_prediction(const sim::LaunchCounts& launch) {
  if (!launch.prediction) return;
  const sim::Prediction& prediction = *launch.prediction;
  std::string words = std::format("Predicted for {}: {}. {}", cards::with_article(prediction.card),
                                  format_prediction(prediction.microseconds), prediction.reason);
  if (!prediction.caveats.empty()) words += ' ' + describe_caveats(prediction.caveats);
  const FontScope font(FontScope::small);
  wrapped_text(words, colours::predicted);
  mark("limit");
}

void draw_totals(const sim::Counts& total) {
  const auto cost = [](uint64_t count, uint64_t ideal) -> std::string {
    if (count == 0) return "0";
    return std::format(
        "{}, {:.1f}× the fewest", format_count(count),
        static_cast<double>(count) / static_cast<double>(std::max<uint64_t>(ideal, 1)));
  };
  const auto number = [](uint64_t count) { return count == 0 ? "0" : format_count(count); };
  const FontScope font(FontScope::small);
  draw_facts({{"Warp instructions", number(total.instructions)},
              {"Atomics", number(total.atomics)},
              {"Barriers", number(total.barriers)},
              {"Sectors loaded", cost(total.load_sectors, total.ideal_load_sectors)},
              {"Sectors stored", cost(total.store_sectors, total.ideal_store_sectors)},
              {"Shared wavefronts", cost(total.shared_wavefronts, total.ideal_shared_wavefronts)}},
             2);
  ImGui::Separator();
}

/// The array or the allocation that its first lane touched; empty if that is not known.
std::string target_of(const sim::TracedAccess& access, const sim::Trace& trace) {
  const uint64_t address = access.addresses.at(sim::first_lane(access.lanes));
  if (access.space == sim::Space::shared) {
    const auto array = std::ranges::find_if(trace.shared_arrays, [&](const sim::SharedArray& each) {
      return address - each.offset < each.bytes;
    });
    return array == trace.shared_arrays.end() ? "" : array->name;
  }
  const auto variable = std::ranges::find_if(trace.variables, [&](const sim::Variable& each) {
    return address - each.address < each.bytes;
  });
  return variable == trace.variables.end() ? "" : variable->name;
}

void draw_lack_of_trace(const BackgroundRun& following, size_t launch) {
  using State = BackgroundRun::State;
  const ProgramReport& report = following.report();
  switch (following.state()) {
    case State::none:
    case State::running:
      draw_in_the_middle(std::format("Running the program again as far as launch {}. It is at "
                                     "launch {}.",
                                     launch + 1, report.launch_count + 1),
                         colours::dim);
      break;
    case State::failed: draw_waiting(following.problem(), 0); break;
    case State::ended:
      draw_waiting("when the program ran again, it did not come to this block", 0);
      break;
    default: draw_waiting("the program was stopped. Save and run tries again", 0); break;
  }
}

debugger::FlowDiagram trace_program_flow(const ProgramRerun& program, Runner& /*runner*/,
                                         const CancelToken& cancel) {
  const SilentRun silent(program);
  const ProgramReport report = run_on_simulator(
      silent.run,
      {.checks = false, .instruction_budget = program_instruction_budget, .data_flow = true},
      [](const ProgramReport&) {}, cancel);
  std::vector<sim::LaunchCounts> launches;
  std::ranges::transform(report.launches, std::back_inserter(launches),
                         &sim::ProgramLaunch::counts);
  return debugger::flow_diagram_of(launches);
}

KernelLaunch shape_of_launch(const sim::ProgramLaunch& launch) {
  return {launch.counts.kernel, launch.counts.grid,  launch.counts.block,
          launch.registers,     launch.shared_bytes, 1,
          launch.occupancy};
}

}  // namespace

DebugTarget LaunchPanel::debug_target(const ProgramReport& report) const {
  // A launch that never ends is not among those that have finished.
  if (report.running) return {.kind = DebugTarget::Kind::thread, .block = {report.running->launch}};
  if (tab_ != LaunchTab::warps)
    return {.kind = DebugTarget::Kind::thread, .block = {chosen_in(report)}};
  return {.kind = DebugTarget::Kind::thread,
          .block = {chosen_in(report), block_},
          .warp = static_cast<int>(warp_)};
}

void LaunchPanel::draw(const Sources& sources, const Follow& follow) {
  const ProgramReport& report = *sources.report;
  draw_tabs("launch", launch_tabs, tab_);
  if (tab_ == LaunchTab::flow) {
    if (const auto answer = sources.queries->ask(trace_program_flow, sources.rerun);
        is_ready(answer))
      draw_flows({{sources.rerun.file.filename(), answer.value}}, "Simulated");
    return;
  }
  draw_chooser(report);
  const size_t index = chosen_in(report);
  const sim::ProgramLaunch& launch = report.launches.at(index);
  const sim::LaunchCounts& counts = launch.counts;
  if (tab_ < LaunchTab::warps) draw_launch_prediction(counts);
  if (tab_ == LaunchTab::waves) {
    draw_waves({shape_of_launch(launch), cards::chosen_card().name,
                cards::chosen_card().limits.multiprocessors});
  } else if (tab_ == LaunchTab::source) {
    draw_source(counts, sources);
  } else if (tab_ == LaunchTab::warps) {
    draw_warp_chooser(counts);
    const sim::BlockChoice block{index, block_};
    follow(block);
    const std::optional<sim::Trace>& trace = sources.following->report().trace;
    if (trace && trace->choice == block) {
      draw_warp(counts, *trace, sources);
    } else {
      draw_lack_of_trace(*sources.following, index);
    }
  } else {
    {
      const FontScope font(FontScope::small);
      text(describe_limits_used(), colours::simulated);
    }
    draw_totals(counts.total);
    draw_occupancy({shape_of_launch(launch)},
                   std::format("Launch {}, of {}", index + 1, counts.kernel),
                   describe_limits_used());
  }
}

void LaunchPanel::draw_chooser(const ProgramReport& report) {
  const auto count = static_cast<int>(report.launches.size());
  int number = static_cast<int>(chosen_in(report)) + 1;
  ImGui::SameLine(0, scaled(12));
  text("Launch");
  ImGui::SameLine();
  if (choose_number("launch/number", number, 1, count,
                    "The launch to look into. A click in the timeline chooses one too."))
    launch_ = number - 1;
  ImGui::SameLine();
  text(std::format("of {}", count), colours::dim);
}

void LaunchPanel::draw_source(const sim::LaunchCounts& launch, const Sources& sources) {
  const ProgramTexts::File& file = sources.texts->file(launch.file);
  if (const std::pair key(sources.run_number, launch.file);
      std::exchange(lines_are_of_, key) != key) {
    lines_.clear();
    for (const std::string_view line : lines_of(file.text))
      lines_.push_back({std::string(line), static_cast<int>(lines_.size()) + 1});
  }
  text(shortened(std::format("{} in {}", launch.kernel, file.name),
                 ImGui::GetContentRegionAvail().x * 0.6F));
  draw_origin("Simulated; the redder, the costlier", colours::simulated);
  if (lines_.empty()) {
    draw_waiting("the kernel's file cannot be read", 0);
    return;
  }
  if (chosen_in(*sources.report) >= sim::ProgramLaunch::launches_with_lines) {
    draw_waiting(std::format("only the first {} launches are counted line by line. The totals of "
                             "this one are under Occupancy",
                             sim::ProgramLaunch::launches_with_lines),
                 0);
    return;
  }
  LineCounts counts;
  for (const sim::LineCounts& line : launch.lines) {
    if (line.counts.instructions > 0) counts[line.line] += line.counts;
  }
  std::map<int, double> shares;
  if (launch.prediction) shares = summarise_predictions({launch}).line_shares[launch.file];
  // The listing opens at the hottest line for each new name.
  ImGui::PushID(launch.kernel.data(), launch.kernel.data() + launch.kernel.size());
  draw_listing(std::format("run {}", sources.run_number), lines_,
               {.counts = &counts, .time_shares = shares.empty() ? nullptr : &shares});
  ImGui::PopID();
}

void LaunchPanel::draw_warp_chooser(const sim::LaunchCounts& launch) {
  const auto choose_index = [](const char* id, unsigned& index, uint64_t count, const char* what) {
    auto number = static_cast<int>(index);
    ImGui::SameLine();
    choose_number(id, number, 0, static_cast<int>(count - 1),
                  std::format("{}, from 0 to {}", what, count - 1));
    index = number;
  };
  constexpr std::array ids{"block/x", "block/y", "block/z"};
  constexpr std::array meanings{"The block's blockIdx.x", "The block's blockIdx.y",
                                "The block's blockIdx.z"};
  ImGui::AlignTextToFramePadding();
  text("Block");
  for (size_t axis = 0; axis < block_.size(); ++axis) {
    if (axis == 0 || launch.grid.at(axis) > 1) {
      choose_index(ids.at(axis), block_.at(axis), launch.grid.at(axis), meanings.at(axis));
    } else {
      block_.at(axis) = 0;
    }
  }
  ImGui::SameLine(0, scaled(16));
  text("Warp");
  choose_index("warp", warp_, (sim::volume(launch.block) + sim::warp_size - 1) / sim::warp_size,
               "The warp of that block");
  draw_origin(launch.kernel + ", simulated", colours::simulated);
}

void LaunchPanel::draw_warp(const sim::LaunchCounts& launch, const sim::Trace& trace,
                            const Sources& sources) {
  if (const std::tuple key(sources.run_number, trace.choice, warp_);
      std::exchange(accesses_are_of_, key) != key) {
    accesses_.clear();
    std::ranges::copy_if(trace.accesses, std::back_inserter(accesses_),
                         [this](const sim::TracedAccess& access) {
                           return std::cmp_equal(access.warp, warp_) && access.lanes != 0;
                         });
    list_.turn_to(accesses_, "");
  }
  if (trace.omitted_accesses > 0) {
    const FontScope font(FontScope::small);
    wrapped_text(std::format("The record of this block is cut short, and lacks {} of its accesses.",
                             trace.omitted_accesses));
  }
  if (accesses_.empty()) {
    draw_in_the_middle("No access to memory was recorded for this warp.", colours::dim);
    return;
  }
  const float needed = scaled(22) * static_cast<float>(accesses_.size()) + scaled(4);
  list_.draw(
      accesses_, {0, std::min(needed, ImGui::GetContentRegionAvail().y * 0.4F)},
      {.name_target = [&](const sim::TracedAccess& each) { return target_of(each, trace); }});
  ImGui::Separator();
  draw_access(accesses_.at(list_.chosen()), lines_of(sources.texts->file(launch.file).text),
              {launch.kernel, "Simulated"});
}

}  // namespace warplens::gui
