// Answers drawn from what the simulator saw.
#pragma once

#include <map>

#include "engine/report.hpp"

namespace warplens {

/// Every launch's counts together, by file and line.
std::map<std::string, std::map<int, sim::Counts>> counts_by_line(const Simulated& simulated);

/// Null for an address that is in none.
const MemoryRegion* region_at(const Simulated& simulated, uint64_t address);

/// A part of a buffer, and the thread of the followed block that wrote it last.
struct Writer {
  const MemoryRegion* region = nullptr;
  size_t offset = 0;
  std::optional<Point> pixel;  ///< Where the buffer is an image.
  sim::Triple thread = {};
  int warp = 0;
  int line = 0;
};

/// One for each pixel, or each store to any other buffer, in the order of their addresses.
std::vector<Writer> writers_in(const Simulated& simulated, const sim::Trace& trace);

}  // namespace warplens
