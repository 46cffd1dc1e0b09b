#include <atomic>
#include <cstring>

#include "simulator/instructions/instruction_set.hpp"
#include "simulator/instructions/memory_request.hpp"

namespace warplens::sim {
namespace {

template <class T, size_t Count>
void load(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  request(instruction, warp, lanes, [&](const RegionAccess& access) {
    load_into<T, Count>(instruction.slots.data(), instruction, warp, access);
  });
}

/// A kernel's parameter, by name: the same for every lane, and known to be in bounds.
template <class T>
void load_parameter(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const std::byte* data = warp.block->launch.parameters.data() + instruction.offset;
  for (size_t i = 0; i < instruction.result_count; ++i) {
    T value;
    std::memcpy(&value, data + i * sizeof(T), sizeof(T));
    set_lanes(warp.values<Held<T>>(instruction.slots[i]), lanes,
              [&](int /*lane*/) { return to_held(value); });
  }
}

template <class T, size_t Count>
void store(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  alignas(32) const auto pieces = pieces_in<T, Count>(&instruction.slots[1], warp);
  request(instruction, warp, lanes,
          [&](const RegionAccess& access) { write_pieces(pieces, instruction, warp, access); });
}

struct Shape {
  ptx::Type type;
  unsigned vector = 0;  ///< 0, 1 or 2, for that power of two of elements.
};

Shape take_shape(Decoding& decoding, AccessKind kind) {
  Instruction& instruction = decoding.instruction;
  instruction.access = kind;
  instruction.space = decoding.take_space();
  instruction.order = take_ordering(decoding);
  // Hints for the caches, which only the timing model heeds.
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
        // Four values of eight bytes have been refused.
        constexpr size_t most = sizeof(T) == 8 ? 2 : 4;
        const std::array loads{vectorised<load<T, 1>>(), vectorised<load<T, 2>>(),
                               vectorised<load<T, most>>()};
        instruction.run = is_parameter ? load_parameter<T> : loads.at(shape.vector);
      });
  instruction.is_pure = is_parameter;
}

void decode_store(Decoding& decoding) {
  const Shape shape = take_shape(decoding, AccessKind::store);
  decoding.read_address(decoding.term(0));
  for (const ptx::Term& term : decoding.operand(1)) decoding.read(term, shape.type);
  with_type<uint8_t, uint16_t, uint32_t, uint64_t>(
      decoding, {ptx::Type::Kind::bits, shape.type.bytes}, [&]<class T>(T) {
        constexpr size_t most = sizeof(T) == 8 ? 2 : 4;
        const std::array stores{vectorised<store<T, 1>>(), vectorised<store<T, 2>>(),
                                vectorised<store<T, most>>()};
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
  decoding.instruction.order = take_ordering(decoding) | ordering::releases;
  decoding.instruction.run = [](const Instruction& fence, Warp& warp, LaneMask) {
    note_release(fence, warp);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  };
}

}  // namespace

Opcodes load_store_opcodes() {
  return {{"ld", decode_load},           {"ldu", decode_load},     {"st", decode_store},
          {"prefetch", decode_prefetch}, {"membar", decode_fence}, {"fence", decode_fence}};
}

}  // namespace warplens::sim
