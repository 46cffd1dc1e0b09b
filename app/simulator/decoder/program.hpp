// A kernel, decoded once into the form that the executor runs.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "simulator/observations.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplens::sim {

struct Instruction;
struct Warp;

/// Does one instruction's work for these lanes of a warp.
using Handler = void (*)(const Instruction& instruction, Warp& warp, LaneMask lanes);

/// Where a register's 32 values lie in a warp's file. Until registers are placed, its number.
using Slot = uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

enum class Width : uint8_t { predicate, word, double_word };

constexpr Width width_of(ptx::Type type) {
  if (type.kind == ptx::Type::Kind::predicate) return Width::predicate;
  return type.bytes == 8 ? Width::double_word : Width::word;
}

enum class Flow : uint8_t {
  next,
  branch,
  exit,
  barrier,     ///< Waits for the block.
  collective,  ///< Waits for the lanes that its last operand names.
};

/// The side of a branch on which no barrier can be reached, where one can on the other.
enum class Parting : uint8_t { neither, taken, not_taken };

struct Instruction {
  Handler run = nullptr;
  Flow flow = Flow::next;
  bool is_counted = true;  ///< False for those that the decoder adds.
  uint8_t result_count = 0;
  uint8_t slot_count = 0;
  Slot guard = no_slot;
  LaneMask guard_flip = 0;       ///< All ones for `@!`.
  std::array<Slot, 12> slots{};  ///< The results, then the operands.
  uint32_t target = 0;           ///< Of a branch.
  Parting parting = Parting::neither;
  uint32_t mode = 0;  ///< Its handler's own business.
  ptx::Location location;

  // For those that touch memory.
  Space space = Space::generic;
  AccessKind access = AccessKind::load;
  uint8_t bytes = 0;
  bool has_short_address = false;
  bool may_poll = false;  ///< A loop around it may be waiting for another thread.
  bool is_result_unused = false;
  /// A bit for each result that is computed with, and not just dropped or stored again.
  uint8_t computed_results = 0;
  uint64_t offset = 0;
};

/// A register that is filled before a block starts.
struct Preset {
  enum class Source : uint8_t {
    constant,
    thread_index,
    block_size,
    block_index,
    grid_size,
    lane,
    warp,
    lanes_compared,  ///< `value` has bits 0, 1 and 2 for the lanes below, at and above its own.
    dynamic_shared_bytes,
  };

  Source source = Source::constant;
  uint64_t value = 0;  ///< Or the axis.
  Width width = Width::word;
  Slot slot = no_slot;
};

struct Program {
  struct Parameter {
    size_t offset = 0;
    size_t bytes = 0;
  };

  std::string name;
  std::string file;
  std::string_view ptx;
  std::map<int, std::string> files;  ///< By their numbers in locations.
  /// Every branch leads forward, but for one at the end of each loop.
  std::vector<Instruction> code;
  std::vector<Preset> presets;
  std::vector<std::string> lacks;  ///< What the instructions that cannot run are to say.
  size_t register_bytes = 0;       ///< A warp's.
  size_t local_bytes = 0;          ///< A thread's.
  std::vector<Parameter> parameters;
  size_t parameter_bytes = 0;
  /// The first is the dynamic one, whose place and size a launch settles.
  std::vector<SharedArray> shared_arrays;
  size_t static_shared_bytes = 0;
  uint64_t most_threads = 0;
  bool uses_tensor_cores = false;
};

constexpr size_t align_up(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace warplens::sim
