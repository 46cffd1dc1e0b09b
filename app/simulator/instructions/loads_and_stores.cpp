#include <atomic>
#include <cstring>

#include "simulator/instructions/instruction_set.hpp"
#include "simulator/instructions/memory_request.hpp"

namespace warplens::sim {
namespace {

// A lane's bytes move in one piece, since another block may be reading them on another core.
template <class T, size_t Count>
using Piece = std::array<T, Count>;

template <class T, size_t Count>
std::array<Held<T>*, Count> registers_from(const Instruction& instruction, const Warp& warp,
                                           size_t first_slot) {
  std::array<Held<T>*, Count> registers{};
  for (size_t i = 0; i < Count; ++i)
    registers[i] = warp.values<Held<T>>(instruction.slots[first_slot + i]);
  return registers;
}

/// By a shift where it can be, which the compiler does for many lanes at once.
template <class T, size_t Count>
Held<T> element_of(const Piece<T, Count>& piece, size_t index) {
  if constexpr (sizeof(piece) == sizeof(uint32_t)) {
    return to_held(static_cast<T>(std::bit_cast<uint32_t>(piece) >> (8 * sizeof(T) * index)));
  } else {
    return to_held(piece[index]);
  }
}

template <class T, size_t Count>
void load(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const auto results = registers_from<T, Count>(instruction, warp, 0);
  request(instruction, warp, lanes, [&](const Access& access) {
    if (access.lanes == all_lanes) {
      std::array<Piece<T, Count>, warp_size> pieces;
#pragma GCC unroll 4
      for (int lane = 0; lane < warp_size; ++lane)
        std::memcpy(&pieces[lane], access.data[lane], sizeof(pieces[lane]));
#pragma GCC unroll 4
      for (size_t i = 0; i < Count; ++i) {
        Held<T>* __restrict values = results[i];
        for (int lane = 0; lane < warp_size; ++lane) values[lane] = element_of(pieces[lane], i);
      }
      return;
    }
    for (const int lane : EachLane{access.lanes}) {
      Piece<T, Count> piece;
      std::memcpy(&piece, access.data[lane], sizeof(piece));
#pragma GCC unroll 4
      for (size_t i = 0; i < Count; ++i) results[i][lane] = to_held(piece[i]);
    }
  });
}

/// A kernel's parameter, by name: the same for every lane, and known to be in bounds.
template <class T>
void load_parameter(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const std::byte* data = warp.block->launch.parameters.data() + instruction.offset;
  for (size_t i = 0; i < instruction.result_count; ++i) {
    T value;
    std::memcpy(&value, data + i * sizeof(T), sizeof(T));
    auto* results = warp.values<Held<T>>(instruction.slots[i]);
    if (lanes == all_lanes) {
      std::fill_n(results, warp_size, to_held(value));
    } else {
      for (const int lane : EachLane{lanes}) results[lane] = to_held(value);
    }
  }
}

template <class T, size_t Count>
void store(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const auto sources = registers_from<T, Count>(instruction, warp, 1);
  request(instruction, warp, lanes, [&](Access& access) {
    LaneMask unchanged = 0;
    for (const int lane : EachLane{access.lanes}) {
      Piece<T, Count> piece;
#pragma GCC unroll 4
      for (size_t i = 0; i < Count; ++i) piece[i] = from_held<T>(sources[i][lane]);
      if (access.space == Space::shared &&
          std::memcmp(access.data[lane], &piece, sizeof(piece)) == 0) {
        unchanged |= lane_bit(lane);
      }
      std::memcpy(access.data[lane], &piece, sizeof(piece));
    }
    access.unchanged = unchanged;
  });
}

struct Shape {
  ptx::Type type;
  unsigned vector = 0;  ///< 0, 1 or 2, for that power of two of elements.
};

Shape take_shape(Decoding& decoding, AccessKind kind) {
  Instruction& instruction = decoding.instruction;
  instruction.access = kind;
  instruction.space = decoding.take_space();
  instruction.may_poll = take_ordering(decoding) && kind == AccessKind::load;
  // Hints for the caches, which are not modelled.
  decoding.take("nc");
  decoding.take_one_of({"weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  decoding.take_one_of({"L1::evict_first", "L1::evict_last", "L1::no_allocate"});
  decoding.take_one_of({"L2::64B", "L2::128B", "L2::256B"});

  const Shape shape{decoding.take_type(), decoding.take_one_of({"v1", "v2", "v4"}).value_or(0)};
  instruction.bytes = shape.type.bytes << shape.vector;
  const size_t elements = decoding.operand(kind == AccessKind::load ? 0 : 1).size();
  if (instruction.bytes > 16 || elements != 1U << shape.vector || shape.type == type_of<bool>())
    decoding.refuse();
  return shape;
}

void decode_load(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const Shape shape = take_shape(decoding, AccessKind::load);
  for (const ptx::Term& term : decoding.operand(0)) decoding.write(term, shape.type);
  const bool is_fixed = decoding.read_address(decoding.term(1));
  const size_t parameter_bytes = decoding.program().parameter_bytes;
  const bool is_parameter = is_fixed && instruction.space == Space::parameter &&
                            instruction.offset < parameter_bytes &&
                            instruction.offset + instruction.bytes <= parameter_bytes;

  // Only the narrow ones need their sign.
  const bool extends = shape.type.is_signed() && shape.type.bytes < 4;
  const ptx::Type moved{extends ? shape.type.kind : ptx::Type::Kind::bits, shape.type.bytes};
  with_type<uint8_t, int8_t, uint16_t, int16_t, uint32_t, uint64_t>(
      decoding, moved, [&]<class T>(T) {
        constexpr std::array<Handler, 3> loads{load<T, 1>, load<T, 2>, load<T, 4>};
        instruction.run = is_parameter ? load_parameter<T> : loads.at(shape.vector);
      });
}

void decode_store(Decoding& decoding) {
  const Shape shape = take_shape(decoding, AccessKind::store);
  decoding.read_address(decoding.term(0));
  for (const ptx::Term& term : decoding.operand(1)) decoding.read(term, shape.type);
  with_type<uint8_t, uint16_t, uint32_t, uint64_t>(
      decoding, {ptx::Type::Kind::bits, shape.type.bytes}, [&]<class T>(T) {
        constexpr std::array<Handler, 3> stores{store<T, 1>, store<T, 2>, store<T, 4>};
        decoding.instruction.run = stores.at(shape.vector);
      });
}

/// It never faults, whatever the address.
void decode_prefetch(Decoding& decoding) {
  decoding.take_space();
  decoding.need_one_of({"L1", "L2"});
  decoding.read_address(decoding.term(0));
  decoding.instruction.run = [](const Instruction&, Warp&, LaneMask) {};
}

void decode_fence(Decoding& decoding) {
  decoding.take("gl");
  take_ordering(decoding);
  decoding.instruction.run = [](const Instruction&, Warp&, LaneMask) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
  };
}

}  // namespace

Opcodes load_store_opcodes() {
  return {{"ld", decode_load},           {"ldu", decode_load},     {"st", decode_store},
          {"prefetch", decode_prefetch}, {"membar", decode_fence}, {"fence", decode_fence}};
}

}  // namespace warplens::sim
