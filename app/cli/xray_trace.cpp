#include <cstring>
#include <format>
#include <iostream>

#include "cli/xray_output.hpp"
#include "engine/xray.hpp"
#include "simulator/lanes.hpp"
#include "simulator/wording.hpp"

namespace warplens::cli {
namespace {

/// Of each list. The JSON has them all.
constexpr size_t most_shown = 48;

std::string name_address(const Simulated& simulated, const sim::Trace& trace, sim::Space space,
                         uint64_t address) {
  if (space == sim::Space::shared) {
    for (const sim::SharedArray& array : trace.shared_arrays) {
      if (address - array.offset < array.bytes)
        return std::format("{}+{}", array.name, address - array.offset);
    }
  }
  const MemoryRegion* region = region_at(simulated, address);
  if (region == nullptr) return std::format("{:#x}", address);
  return std::format("{}+{}", region->name, address - region->address);
}

/// Neighbouring lanes whose addresses rise evenly are named together.
std::string describe_lanes(const Simulated& simulated, const sim::Trace& trace,
                           const sim::TracedAccess& access) {
  const auto step_after = [&](int lane) {
    return static_cast<int64_t>(access.addresses[lane + 1] - access.addresses[lane]);
  };
  std::string text;
  for (sim::LaneMask left = access.lanes; left != 0;) {
    const int first = sim::first_lane(left);
    int last = first;
    while (last + 1 < sim::warp_size && sim::has_lane(left, last + 1) &&
           step_after(last) == step_after(first)) {
      ++last;
    }
    const std::string start = name_address(simulated, trace, access.space, access.addresses[first]);
    text += text.empty() ? "" : "; ";
    text += last == first ? std::format("{}: {}", first, start)
                          : std::format("{}-{}: {} step {}", first, last, start, step_after(first));
    left &= sim::all_lanes << last << 1U;
  }
  return text;
}

void print_how_many_more(uint64_t count) {
  if (count > most_shown) std::cout << std::format("  and {} more\n", count - most_shown);
}

void print_accesses(const Simulated& simulated, const sim::Trace& trace, int warp) {
  std::cout << std::format(
      "\nThe accesses of warp {}, with their sectors or wavefronts, and each lane's byte:\n"
      "  line  access          bytes  cost  lanes\n",
      warp);
  size_t count = 0;
  for (const sim::TracedAccess& access : trace.accesses) {
    if (access.warp != warp || ++count > most_shown) continue;
    const std::string what =
        std::format("{} {}", sim::space_names.at(static_cast<size_t>(access.space)),
                    sim::access_kind_names.at(static_cast<size_t>(access.kind)));
    std::cout << std::format("  {:>4}  {:<16}{:>5}{:>6}  {}\n", access.line, what, access.bytes,
                             access.cost, describe_lanes(simulated, trace, access));
  }
  print_how_many_more(count);
  if (trace.omitted_accesses > 0)
    std::cout << std::format("  {} of the block's were not kept\n", trace.omitted_accesses);
}

void print_barriers(const sim::Trace& trace) {
  if (trace.barriers.empty()) return;
  std::cout << "\nThe first words of shared memory at each barrier:\n";
  for (size_t i = 0; i < std::min(trace.barriers.size(), most_shown); ++i) {
    for (const sim::SharedArray& array : trace.shared_arrays) {
      std::cout << std::format("  line {:<5}{:<16}", trace.barriers[i].line, array.name);
      for (size_t at = 0; at < std::min<size_t>(array.bytes, 32); at += sizeof(uint32_t)) {
        uint32_t word = 0;
        std::memcpy(&word, &trace.barriers[i].bytes.at(array.offset + at),
                    std::min(sizeof(word), array.bytes - at));
        std::cout << std::format(" {:08x}", word);
      }
      std::cout << '\n';
    }
  }
  print_how_many_more(trace.barriers.size() + trace.omitted_barriers);
}

void print_writers(const Simulated& simulated, const sim::Trace& trace, int warp) {
  std::cout << std::format("\nWhat warp {} wrote:\n", warp);
  size_t count = 0;
  for (const Writer& writer : writers_in(simulated, trace)) {
    if (writer.warp != warp || ++count > most_shown) continue;
    const std::string place = writer.pixel
                                  ? std::format(" ({}, {})", writer.pixel->x, writer.pixel->y)
                                  : std::format("+{}", writer.offset);
    std::cout << std::format("  {:<26}thread {}, line {}\n", writer.region->name + place,
                             sim::describe(writer.thread), writer.line);
  }
  if (count == 0) std::cout << "  nothing in global memory\n";
  print_how_many_more(count);
}

}  // namespace

void print_trace(const Simulated& simulated, const sim::Trace& trace, int warp) {
  const sim::LaunchCounts& launch = simulated.seen.launches.at(trace.choice.launch);
  std::cout << std::format("Block {} of launch {}, {}<<<{}, {}>>> in {}.\n",
                           sim::describe(trace.choice.block), trace.choice.launch, launch.kernel,
                           sim::describe(launch.grid), sim::describe(launch.block),
                           sim::shown_path(launch.file));
  print_accesses(simulated, trace, warp);
  print_barriers(trace);
  print_writers(simulated, trace, warp);
}

}  // namespace warplens::cli
