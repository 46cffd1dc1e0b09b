#include "classroom/quantities.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/errors.hpp"

namespace warplens {
namespace {

using Source = Quantity::Source;

sim::Counts counts_of(const StepReport& report) {
  return report.simulated ? report.simulated->total() : sim::Counts{};
}

double for_each_pixel(uint64_t count, const StepReport& report) {
  return static_cast<double>(count) / static_cast<double>(report.size.area());
}

const KernelLaunch& first_launch(const StepReport& report) {
  if (report.launches.empty()) throw Error(report.step.version + " shows no launches");
  return report.launches[0];
}

std::string percentage(double value) { return std::format("{:.0f}%", value); }

std::string whole_number(double value) {
  std::string digits = std::to_string(std::llround(value));
  for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(comma, ",");
  return digits;
}

constexpr std::array all_quantities{
    Quantity{"time", Source::clock, "", "The median time of the version's own stages.",
             [](const StepReport& run) { return run.total.median(); }, format_time},
    Quantity{"copy-share", Source::clock, "of the copy rate",
             "Its bandwidth over that of a plain copy.",
             [](const StepReport& run) { return 100 * run.share_of_copy(); }, percentage},
    Quantity{"instructions", Source::simulator, "warp instructions per pixel",
             "The PTX instructions that warps ran, for each pixel.",
             [](const StepReport& run) { return for_each_pixel(counts_of(run).instructions, run); },
             three_figures},
    Quantity{"sectors", Source::simulator, "sectors per pixel",
             "The 32-byte pieces of global memory that loads and stores touched, for each pixel. "
             "Constant and texture fetches are not among them.",
             [](const StepReport& run) {
               const sim::Counts counts = counts_of(run);
               return for_each_pixel(counts.load_sectors + counts.store_sectors, run);
             },
             three_figures},
    Quantity{
        "wavefronts", Source::simulator, "wavefronts per pixel",
        "The passes over shared memory's banks, for each pixel. Conflicts add to them.",
        [](const StepReport& run) { return for_each_pixel(counts_of(run).shared_wavefronts, run); },
        three_figures},
    Quantity{"lanes", Source::simulator, "active lanes",
             "How many of a warp's 32 lanes took part in an instruction, on average.",
             [](const StepReport& run) {
               const sim::Counts counts = counts_of(run);
               return static_cast<double>(counts.active_lanes) /
                      static_cast<double>(std::max<uint64_t>(counts.instructions, 1));
             },
             three_figures},
    Quantity{"launches", Source::launches, "launches", "How many kernels it launches.",
             [](const StepReport& run) {
               double count = 0;
               for (const KernelLaunch& launch : run.launches) count += launch.count;
               return count;
             },
             whole_number},
    Quantity{"streams", Source::launches, "streams", "How many streams it launches kernels in.",
             [](const StepReport& run) { return static_cast<double>(run.streams); }, whole_number},
    Quantity{"blocks", Source::launches, "blocks", "The blocks of its first launch.",
             [](const StepReport& run) {
               return static_cast<double>(sim::volume(first_launch(run).grid));
             },
             whole_number},
    Quantity{"threads", Source::launches, "threads", "All the threads of its first launch.",
             [](const StepReport& run) {
               const KernelLaunch& launch = first_launch(run);
               return static_cast<double>(sim::volume(launch.grid) * sim::volume(launch.block));
             },
             whole_number},
    Quantity{"occupancy", Source::launches, "occupancy",
             "The share of an SM's warps that its first launch can fill.",
             [](const StepReport& run) { return 100 * first_launch(run).occupancy.share(); },
             percentage},
};

}  // namespace

std::span<const Quantity> quantities() { return all_quantities; }

std::string three_figures(double value) {
  return value >= 99.95 ? whole_number(value) : std::format("{:.3g}", value);
}

}  // namespace warplens
