#include "simulator/xray/costs.hpp"

#include <algorithm>

#include "simulator/memory/windows.hpp"

namespace warplens::sim {
namespace {

constexpr uint64_t sector_bytes = 32;

/// Some lanes' addresses, in order.
class Addresses {
 public:
  Addresses(const Access& access, LaneMask lanes) {
    for (const int lane : EachLane{lanes}) sorted_[size_++] = access.addresses[lane];
    if (!std::is_sorted(begin(), end())) std::sort(sorted_.begin(), sorted_.begin() + size_);
  }

  [[nodiscard]] const uint64_t* begin() const { return sorted_.data(); }
  [[nodiscard]] const uint64_t* end() const { return begin() + size_; }

  /// How many aligned pieces of this size they touch.
  [[nodiscard]] int pieces(uint64_t piece_bytes) const {
    int count = std::min(size_, 1);
    for (int i = 1; i < size_; ++i)
      count += static_cast<int>((sorted_[i] ^ sorted_[i - 1]) >= piece_bytes);
    return count;
  }

 private:
  std::array<uint64_t, warp_size> sorted_;
  int size_ = 0;
};

/// Whether every active lane has the address of the lane `distance` away, if that is active.
bool is_paired(const Access& access, int distance) {
  for (const int lane : EachLane{access.lanes}) {
    const int partner = lane ^ distance;
    if (has_lane(access.lanes, partner) && access.addresses[lane] != access.addresses[partner])
      return false;
  }
  return true;
}

/// One wavefront carries 128 bytes, so wider accesses are served half or a quarter of a warp at a
/// time. A load whose lanes share addresses in pairs takes twice as many lanes.
int lanes_served_together(const Access& access) {
  if (access.bytes <= 4) return warp_size;
  const int lanes = static_cast<int>(bank_row_bytes) / access.bytes;
  const bool paired =
      access.kind == AccessKind::load && (is_paired(access, 1) || is_paired(access, 2));
  return paired ? 2 * lanes : lanes;
}

/// The most words that these lanes want from one bank. Atomics on one word take a turn each.
int deepest_bank(const Access& access, LaneMask lanes) {
  std::array<uint8_t, bank_count> depths{};
  int deepest = 0;
  uint64_t last = UINT64_MAX;
  for (const uint64_t address : Addresses(access, lanes)) {
    const uint64_t word = address / bank_bytes;
    if (word != last || access.kind == AccessKind::atomic)
      deepest = std::max<int>(deepest, ++depths[word % bank_count]);
    last = word;
  }
  return deepest;
}

}  // namespace

Cost sectors_of(const Access& access) {
  const Addresses addresses(access, access.lanes);
  const uint64_t useful_bytes = static_cast<uint64_t>(addresses.pieces(1)) * access.bytes;
  return {addresses.pieces(sector_bytes),
          static_cast<int>((useful_bytes + sector_bytes - 1) / sector_bytes)};
}

Cost wavefronts_of(const Access& access) {
  const int together = lanes_served_together(access);
  Cost cost;
  for (int first = 0; first < warp_size; first += together) {
    const LaneMask lanes = access.lanes & (all_lanes >> (warp_size - together) << first);
    if (lanes == 0) continue;
    cost.actual += deepest_bank(access, lanes);
    ++cost.ideal;
  }
  return cost;
}

int repeats_in(const Access& access) {
  return std::popcount(access.lanes) - Addresses(access, access.lanes).pieces(1);
}

}  // namespace warplens::sim
