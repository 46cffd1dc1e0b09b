#include "simulator/instructions/instruction_set.hpp"

namespace warplens::sim {

void decode_instruction(Decoding& decoding) {
  static const Opcodes real = real_opcodes();
  static const Opcodes others = [] {
    Opcodes all;
    for (const auto family :
         {atomic_opcodes, bit_opcodes, conversion_opcodes, integer_opcodes, load_store_opcodes,
          move_opcodes, system_opcodes, tensor_opcodes, texture_opcodes, warp_opcodes}) {
      all.merge(family());
    }
    return all;
  }();
  // Integers and floats share names such as `add`.
  const bool is_real = decoding.has("f32") || decoding.has("f64");
  const Opcodes& opcodes = is_real && real.contains(decoding.opcode()) ? real : others;
  if (!opcodes.contains(decoding.opcode())) decoding.refuse();
  opcodes.at(decoding.opcode())(decoding);
}

}  // namespace warplens::sim
