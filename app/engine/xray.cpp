#include "engine/xray.hpp"

#include "simulator/lanes.hpp"

namespace warplens {
namespace {

/// `store` says who wrote how much at this address.
void add_writers(std::map<uint64_t, Writer>& writers, Writer store, uint64_t address, int bytes) {
  const MemoryRegion& region = *store.region;
  const size_t first = address - region.address;
  if (region.pitch == 0) {
    store.offset = first;
    writers[address] = store;
    return;
  }
  const size_t each = region.element_bytes;
  for (store.offset = first / each * each; store.offset < first + bytes; store.offset += each) {
    const Point pixel{static_cast<int>(store.offset % region.pitch / each),
                      static_cast<int>(store.offset / region.pitch)};
    store.pixel = pixel;
    if (pixel.x < region.width) writers[region.address + store.offset] = store;
  }
}

}  // namespace

std::map<std::string, std::map<int, sim::Counts>> counts_by_line(const Simulated& simulated) {
  std::map<std::string, std::map<int, sim::Counts>> files;
  for (const sim::LaunchCounts& launch : simulated.seen.launches) {
    for (const sim::LineCounts& line : launch.lines) files[launch.file][line.line] += line.counts;
  }
  return files;
}

const MemoryRegion* region_at(const Simulated& simulated, uint64_t address) {
  for (const MemoryRegion& region : simulated.regions) {
    if (address - region.address < region.bytes) return &region;
  }
  return nullptr;
}

std::vector<Writer> writers_in(const Simulated& simulated, const sim::Trace& trace) {
  const sim::Triple& block = simulated.seen.launches.at(trace.choice.launch).block;
  std::map<uint64_t, Writer> writers;
  for (const sim::TracedAccess& access : trace.accesses) {
    if (access.space != sim::Space::global || access.kind == sim::AccessKind::load) continue;
    for (const int lane : sim::EachLane{access.lanes}) {
      const Writer store{.region = region_at(simulated, access.addresses[lane]),
                         .pixel = {},
                         .thread = sim::index_at(access.warp * sim::warp_size + lane, block),
                         .warp = access.warp,
                         .line = access.line};
      if (store.region != nullptr)
        add_writers(writers, store, access.addresses[lane], access.bytes);
    }
  }
  std::vector<Writer> list;
  list.reserve(writers.size());
  for (const auto& [address, writer] : writers) list.push_back(writer);
  return list;
}

}  // namespace warplens
