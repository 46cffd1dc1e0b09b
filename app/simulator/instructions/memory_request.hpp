// What loads, stores and atomics share.
#pragma once

#include <cstring>

#include "simulator/executor/block.hpp"
#include "simulator/instructions/lanewise.hpp"

namespace warplens::sim {

/// Takes the modifiers that order an access among threads, as bits of `ordering`. They change no
/// result, since every access here is as strong as the strongest.
inline uint8_t take_ordering(Decoding& decoding) {
  using namespace ordering;
  constexpr uint8_t releasing = is_atomic | releases;
  constexpr std::array orders{is_volatile, is_atomic, is_atomic, releasing, releasing, releasing};
  constexpr std::array<uint8_t, 3> scopes{within_block, 0, with_host};
  const uint8_t scope = scopes.at(decoding.take_one_of({"cta", "gpu", "sys"}).value_or(1));
  const auto order =
      decoding.take_one_of({"volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  return (order ? orders.at(*order) : 0) | scope;
}

/// Tells the race check of a fence, or of an access that includes one, before that is made.
void note_release(const Instruction& instruction, const Warp& warp);
/// Tells the executor and the race check of an access that may be waiting for another thread.
void note_poll(Warp& warp, const Region& region);

/// The request as the X-ray sees it, from the instruction's own addresses.
Access access_of(const Instruction& instruction, const Warp& warp, LaneMask lanes);

/// Lets `move(access)` work on the lanes in each region, and shows the request to the X-ray.
[[gnu::always_inline]] inline void request(const Instruction& instruction, Warp& warp,
                                           LaneMask lanes, const auto& move,
                                           bool only_counts = false) {
  Block& block = *warp.block;
  if ((instruction.order & ordering::releases) != 0) [[unlikely]]
    note_release(instruction, warp);
  // A load may overwrite its own address.
  if (block.observers.want_accesses()) [[unlikely]] {
    block.observed = access_of(instruction, warp, lanes);
    block.observed.only_counts = only_counts;
  }
  RegionAccess access;
  for (LaneMask left = lanes; left != 0; left &= ~access.lanes) {
    block.locator.locate(access, instruction, warp, left);
    move(access);
  }
  if (instruction.may_poll()) [[unlikely]]
    note_poll(warp, *access.region);
  if (block.observers.want_accesses()) [[unlikely]]
    block.observers.on_access(instruction, block.observed);
}

/// The same for addresses that a handler has worked out.
void request_at(const Instruction& instruction, Warp& warp, const Access& wanted,
                const auto& move) {
  RegionAccess access;
  access.bytes = wanted.bytes;
  for (LaneMask left = wanted.lanes; left != 0; left &= ~access.lanes) {
    warp.block->locator.locate(access, instruction, warp, left, wanted.addresses.data());
    move(access);
  }
  if (warp.block->observers.want_accesses() && wanted.lanes != 0)
    warp.block->observers.on_access(instruction, wanted);
}

/// One lane's bytes. They move in one piece, since another core may be using them.
template <class T, size_t Count>
using Piece = std::array<T, Count>;

template <class T, size_t Count>
using Pieces = std::array<Piece<T, Count>, warp_size>;

/// Sets a register's active lanes to one element of their pieces.
template <class T, size_t Count>
[[gnu::always_inline]] inline void unpack_element(Held<T>* results, LaneMask lanes,
                                                  const Pieces<T, Count>& pieces, size_t index) {
  alignas(32) std::array<Held<T>, warp_size> values;
  if constexpr (Count > 1 && sizeof(pieces[0]) == sizeof(uint32_t) && std::is_unsigned_v<T>) {
    for (int first = 0; first < warp_size; first += lanes_per_vector) {
      Words words;
      std::memcpy(&words, &pieces[first], sizeof(words));
      words = words >> (8 * sizeof(T) * index) & std::numeric_limits<T>::max();
      std::memcpy(&values[first], &words, sizeof(words));
    }
  } else {
#pragma GCC unroll 32
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = to_held(pieces[lane][index]);
  }
  set_lanes(results, lanes, [&](int lane) { return values[lane]; });
}

/// Whether any of a warp's values, read as `Unit`, has the filler in all of its bytes.
template <class Unit, class T, size_t Count>
[[gnu::always_inline]] inline bool has_filler(const Pieces<T, Count>& pieces, uint8_t filler) {
  const auto filled = static_cast<Unit>(0x0101010101010101U * filler);
  const auto* units = reinterpret_cast<const Unit*>(pieces.data());
  Unit found = 0;
  for (size_t i = 0; i < sizeof(pieces) / sizeof(Unit); ++i)
    found |= -static_cast<Unit>(units[i] == filled);
  return found != 0;
}

/// Of the access's lanes, those whose bytes at `values` include the filler.
LaneMask lanes_with_filler(const RegionAccess& access, const void* values);

/// Notes that these lanes' bytes are about to be written.
void mark_written(const RegionAccess& access, LaneMask lanes);

/// Reads and checks each lane's piece. `computed` is as Instruction::computed_results.
template <class T, size_t Count>
[[gnu::always_inline]] inline void read_pieces(Pieces<T, Count>& pieces,
                                               const Instruction& instruction, const Warp& warp,
                                               const RegionAccess& access, unsigned computed) {
  const Region& region = *access.region;
  const std::byte* const data = region.data;
  if (access.is_whole_row()) {
    const auto* row = reinterpret_cast<const T*>(data + access.offsets[0]);
    WARPLENS_INDEPENDENT_LANES
    for (size_t i = 0; i < warp_size * Count; ++i) reinterpret_cast<T*>(pieces.data())[i] = row[i];
  } else if (access.pattern == RegionAccess::Pattern::uniform) {
    Piece<T, Count> piece;
    std::memcpy(&piece, data + access.offsets[0], sizeof(piece));
    for (int lane = 0; lane < warp_size; ++lane) pieces[lane] = piece;
  } else {
#pragma GCC unroll 8
    for (int lane = 0; lane < warp_size; ++lane)
      std::memcpy(&pieces[lane], data + access.offsets[lane], sizeof(pieces[lane]));
  }
  Observers& observers = warp.block->observers;
  bool has_race = false;
  if (region.shadow != nullptr && observers.race_check)
    has_race = observers.race_check->check({&instruction, &access, warp.index});
  if (region.written != nullptr && !has_race &&
      has_filler<std::make_unsigned_t<T>>(pieces, region.written->filler)) [[unlikely]] {
    observers.check_written(instruction, access, warp.index, lanes_with_filler(access, &pieces),
                            Count, computed);
  }
}

/// Reads each lane's piece into `Count` registers.
template <class T, size_t Count>
[[gnu::always_inline]] inline void load_into(const Slot* results, const Instruction& instruction,
                                             const Warp& warp, const RegionAccess& access) {
  alignas(32) Pieces<T, Count> pieces;
  read_pieces(pieces, instruction, warp, access, instruction.computed_results % (1U << Count));
#pragma GCC unroll 4
  for (size_t i = 0; i < Count; ++i) {
    if constexpr (Count == 1) {
      set_lanes(warp.values<Held<T>>(results[0]), access.lanes,
                [&](int lane) { return to_held(pieces[lane][0]); });
    } else {
      unpack_element(warp.values<Held<T>>(results[i]), access.lanes, pieces, i);
    }
  }
}

/// What `Count` registers hold.
template <class T, size_t Count>
[[gnu::always_inline]] inline Pieces<T, Count> pieces_in(const Slot* slots, const Warp& warp) {
  std::array<const Held<T>*, Count> sources{};
  for (size_t i = 0; i < Count; ++i) sources[i] = warp.values<Held<T>>(slots[i]);
  Pieces<T, Count> pieces;
  WARPLENS_INDEPENDENT_LANES
  for (int lane = 0; lane < warp_size; ++lane) {
#pragma GCC unroll 4
    for (size_t i = 0; i < Count; ++i) pieces[lane][i] = from_held<T>(sources[i][lane]);
  }
  return pieces;
}

/// Those whose pieces are in memory already.
template <class T, size_t Count>
[[gnu::always_inline]] inline LaneMask unchanged_lanes(const Pieces<T, Count>& pieces,
                                                       const RegionAccess& access) {
  const auto* row = reinterpret_cast<const Piece<T, Count>*>(access.data(0));
  if (Count == 1 && access.is_whole_row())
    return lanes_where([&](int lane) { return row[lane][0] == pieces[lane][0]; });
  LaneMask same = 0;
  for (const int lane : EachLane{access.lanes})
    same |= std::memcmp(access.data(lane), &pieces[lane], sizeof(pieces[lane])) == 0
                ? lane_bit(lane)
                : 0;
  return same;
}

template <class T, size_t Count>
[[gnu::always_inline]] inline void write_pieces(const Pieces<T, Count>& pieces,
                                                const Instruction& instruction, Warp& warp,
                                                const RegionAccess& access) {
  const Region& region = *access.region;
  std::byte* const data = region.data;
  std::optional<RaceCheck>& race_check = warp.block->observers.race_check;
  RaceCheck::Request checked{&instruction, &access, warp.index,
                             reinterpret_cast<const std::byte*>(&pieces)};
  RegionAccess changing;
  // In-place updates such as Floyd-Warshall's store what is there already wherever others read.
  if (region.shadow != nullptr && region.shadow->reads[0] && region.space == Space::global) {
    if (const LaneMask same = unchanged_lanes(pieces, access); same != 0) {
      changing = access;
      changing.lanes &= ~same;
      changing.pattern = RegionAccess::Pattern::scattered;
      checked.access = &changing;
    }
  }
  const bool is_checked = region.shadow != nullptr && checked.access->lanes != 0;
  if (is_checked && race_check) race_check->check(checked);
  if (region.written != nullptr && has_filler<uint8_t>(pieces, region.written->filler))
    mark_written(access, access.is_whole_row() ? all_lanes : lanes_with_filler(access, &pieces));
  if (access.is_whole_row()) {
    auto* row = reinterpret_cast<T*>(data + access.offsets[0]);
    WARPLENS_INDEPENDENT_LANES
    for (size_t i = 0; i < warp_size * Count; ++i)
      row[i] = reinterpret_cast<const T*>(pieces.data())[i];
  } else {
    for (const int lane : EachLane{access.lanes})
      std::memcpy(data + access.offsets[lane], &pieces[lane], sizeof(pieces[lane]));
  }
  if (is_checked && race_check) race_check->remember(checked);
  if (region.space != Space::local) warp.idle_polls = 0;
}

}  // namespace warplens::sim
